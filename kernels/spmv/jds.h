/* Converts between CSR and the workload's buffers in the JDS format. The rows are sorted from the longest to
 * the shortest, and diagonal k holds entry k of every row that has one. */
#ifndef PB_SPMV_JDS_H
#define PB_SPMV_JDS_H

#include "kernels/spmv/spmv.h"
#include "reference/csr.h"

void pb_jds_write(const PbProblem *problem, const PbCsr *matrix, void *const *host);
/* `matrix` has room for it. */
void pb_jds_read(const PbProblem *problem, void *const *host, const PbCsr *matrix);

#endif
