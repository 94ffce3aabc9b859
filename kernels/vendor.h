/* Vendor libraries are opened when a case first needs them. Linking them would make every start of the
 * program pay for loading hundreds of megabytes, and fail where they are not installed. */
#ifndef PB_VENDOR_H
#define PB_VENDOR_H

#include "kernels/contract.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The function `name` of lib<library>.so.<major>; NULL, with the reason, if there is none. */
void *pb_vendor_function(const char *library, int major, const char *name, PbMessage *why);

#ifdef __cplusplus
}

/* The same, typed by its declaration. Pass the real name: cublasCreate_v2, not the macro cublasCreate. */
#define PB_VENDOR_FUNCTION(library, major, name, why)                                                        \
    reinterpret_cast<decltype(&(name))>(pb_vendor_function(library, major, #name, why))
#endif
#endif
