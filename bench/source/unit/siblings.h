/* Joins a file with what it declares and another source file defines, as a linker would. */
#ifndef UNIT_SIBLINGS_H
#define UNIT_SIBLINGS_H

#include "bench/source/unit/unit.h"

/* Appends the definitions that `unit->reading.joins` asks for, and what they use. */
void unit_join_siblings(Unit *unit);

#endif
