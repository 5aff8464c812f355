/* SPDX-License-Identifier: GPL-2.0 */
/* probes/generate.h defines CREATE_TRACE_POINTS, but must not create the tracepoints. */
#ifndef HIST_GENERATING_PROBES
#include_next <trace/define_trace.h>
#endif
