// SPDX-License-Identifier: GPL-2.0
/* The events io_issue and io_done. */
#include "../common/io.h"
#include "io_probes.h"
#include "own_events.h"

static_assert(HIST_IO_RWBS_LEN == 8 && DISK_NAME_LEN == 32);

static const struct hist_record_field issue_fields[] = {
	HIST_OWN_NUMBER(hist_io_issue, u64, id),
	HIST_OWN_NUMBER(hist_io_issue, u64, queue),
	HIST_OWN_NUMBER(hist_io_issue, u64, cgroup),
	HIST_OWN_NUMBER(hist_io_issue, sector_t, sector),
	HIST_OWN_NUMBER(hist_io_issue, dev_t, dev),
	HIST_OWN_NUMBER(hist_io_issue, unsigned int, nr_sector),
	HIST_OWN_NUMBER(hist_io_issue, unsigned int, bytes),
	HIST_OWN_NUMBER(hist_io_issue, pid_t, pid),
	HIST_OWN_NUMBER(hist_io_issue, pid_t, tgid),
	HIST_OWN_NUMBER(hist_io_issue, unsigned short, ioprio),
	HIST_OWN_STRING(hist_io_issue, 8, rwbs),
	HIST_OWN_STRING(hist_io_issue, 16, comm),
	HIST_OWN_STRING(hist_io_issue, 32, disk),
};

struct hist_own_event hist_io_issue_event = {
	"io_issue", issue_fields, ARRAY_SIZE(issue_fields), hist_io_probes_get, hist_io_probes_put
};

void hist_io_fire_issue(struct hist_io_issue *record, u64 now)
{
	hist_own_fire(&hist_io_issue_event, record, now, _RET_IP_);
}

void hist_io_lose_issue(void)
{
	hist_own_lose(&hist_io_issue_event);
}

static const struct hist_record_field done_fields[] = {
	HIST_OWN_NUMBER(hist_io_done, u64, id),
	HIST_OWN_NUMBER(hist_io_done, sector_t, sector),
	HIST_OWN_NUMBER(hist_io_done, dev_t, dev),
	HIST_OWN_NUMBER(hist_io_done, unsigned int, nr_sector),
	HIST_OWN_NUMBER(hist_io_done, int, error),
	HIST_OWN_NUMBER(hist_io_done, unsigned short, ioprio),
	HIST_OWN_STRING(hist_io_done, 8, rwbs),
};

struct hist_own_event hist_io_done_event = {
	"io_done", done_fields, ARRAY_SIZE(done_fields), hist_io_probes_get, hist_io_probes_put
};

void hist_io_fire_done(struct hist_io_done *record)
{
	hist_own_fire(&hist_io_done_event, record, 0, _RET_IP_);
}
