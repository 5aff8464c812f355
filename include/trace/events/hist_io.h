/* SPDX-License-Identifier: GPL-2.0 */
/* Only kernel/trace/hist/glue/builtin/io_hooks.c fires these events, and it has their types. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM synthtrace

#if !defined(_TRACE_HIST_IO_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_HIST_IO_H

#include <linux/tracepoint.h>

/* @now is a reading of the histograms' clock that was made for the event, or 0. */
TRACE_EVENT_FN(io_issue,
	       TP_PROTO(const struct hist_io_issue *record, u64 now),
	       TP_ARGS(record, now),
	       TP_STRUCT__entry(__field(u64, id)
				__field(u64, queue)
				__field(u64, cgroup)
				__field(sector_t, sector)
				__field(dev_t, dev)
				__field(unsigned int, nr_sector)
				__field(unsigned int, bytes)
				__field(pid_t, pid)
				__field(pid_t, tgid)
				__field(unsigned short, ioprio)
				__array(char, rwbs, HIST_IO_RWBS_LEN)
				__array(char, comm, TASK_COMM_LEN)
				__array(char, disk, DISK_NAME_LEN)),
	       TP_fast_assign(__entry->id = record->id;
			      __entry->queue = record->queue;
			      __entry->cgroup = record->cgroup;
			      __entry->sector = record->sector;
			      __entry->dev = record->dev;
			      __entry->nr_sector = record->nr_sector;
			      __entry->bytes = record->bytes;
			      __entry->pid = record->pid;
			      __entry->tgid = record->tgid;
			      __entry->ioprio = record->ioprio;
			      memcpy(__entry->rwbs, record->rwbs, HIST_IO_RWBS_LEN);
			      memcpy(__entry->comm, record->comm, TASK_COMM_LEN);
			      memcpy(__entry->disk, record->disk, DISK_NAME_LEN);),
	       TP_printk("id=%llx disk=%s dev=%d,%d rwbs=%s sector=%llu nr_sector=%u bytes=%u ioprio=%u queue=%llu comm=%s pid=%d tgid=%d cgroup=%llu",
			 __entry->id, __entry->disk, MAJOR(__entry->dev), MINOR(__entry->dev),
			 __entry->rwbs, (unsigned long long)__entry->sector, __entry->nr_sector,
			 __entry->bytes, __entry->ioprio, __entry->queue, __entry->comm,
			 __entry->pid, __entry->tgid, __entry->cgroup),
	       hist_io_get, hist_io_put);

TRACE_EVENT_FN(io_done,
	       TP_PROTO(const struct hist_io_done *record, u64 now),
	       TP_ARGS(record, now),
	       TP_STRUCT__entry(__field(u64, id)
				__field(sector_t, sector)
				__field(dev_t, dev)
				__field(unsigned int, nr_sector)
				__field(int, error)
				__field(unsigned short, ioprio)
				__array(char, rwbs, HIST_IO_RWBS_LEN)),
	       TP_fast_assign(__entry->id = record->id;
			      __entry->sector = record->sector;
			      __entry->dev = record->dev;
			      __entry->nr_sector = record->nr_sector;
			      __entry->error = record->error;
			      __entry->ioprio = record->ioprio;
			      memcpy(__entry->rwbs, record->rwbs, HIST_IO_RWBS_LEN);),
	       TP_printk("id=%llx dev=%d,%d rwbs=%s sector=%llu nr_sector=%u ioprio=%u error=%d",
			 __entry->id, MAJOR(__entry->dev), MINOR(__entry->dev), __entry->rwbs,
			 (unsigned long long)__entry->sector, __entry->nr_sector, __entry->ioprio,
			 __entry->error),
	       hist_io_get, hist_io_put);

#endif /* _TRACE_HIST_IO_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE hist_io
#include <trace/define_trace.h>
