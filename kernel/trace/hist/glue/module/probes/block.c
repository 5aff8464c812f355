// SPDX-License-Identifier: GPL-2.0
/* The compiled probes of block requests. */
#include <linux/blktrace_api.h>

#define HIST_EVENTS "trace/events/block.h"
#include "generate.h"

HIST_PROBE_SET(block,
	       HIST_PROBE(block_bio_queue),
	       HIST_PROBE(block_rq_insert),
	       HIST_PROBE(block_rq_issue),
	       HIST_PROBE(block_rq_requeue),
	       HIST_PROBE(block_rq_complete));
