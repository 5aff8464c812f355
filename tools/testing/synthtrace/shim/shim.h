/* SPDX-License-Identifier: GPL-2.0 */
/* The stand-ins that synthctl has too, with a machine that has CPUs, interrupts and faults. */
#ifndef SHIM_H
#define SHIM_H

#include <kernel.h>

#include "atomic.h"
#include "cpu.h"
#include "heap.h"

#endif /* SHIM_H */
