// SPDX-License-Identifier: GPL-2.0
/* Starts watches, on tracepoints and on kprobes of the run's own. */
#include "record/recording.h"
#include "tracefs/files.h"
#include "user/formats.h"
#include "user/watch.h"
#include "util/error.h"

struct reader *run_reader;
const char *run_name;

static struct watch *latest;

static bool place_field(const struct format *format, struct watched_field *field)
{
	field->offset = offsetof(struct record_common, pid);
	field->size = sizeof(s32);
	for (size_t i = 0; i < format->nr_fields; i++) {
		const struct hist_record_field *known = &format->fields[i];

		if (strcmp(known->name, field->name))
			continue;
		field->offset = known->offset;
		field->size = known->size;
		return known->size >= field->least &&
		       strstarts(known->type, "__data_loc") == (field->least == ANY_STRING);
	}
	return field->may_lack;
}

/* Whether a missing event is a failure is for the reader to say. */
static int place_fields(struct watch *watch)
{
	struct listener *listener = &watch->listener;
	struct format *format = format_load(listener->system, listener->name);
	struct watched_field *field = watch->fields;

	listener->data = watch;
	if (!format)
		return 0;
	while (field->name && place_field(format, field))
		field++;
	format_free(format);
	return field->name ? fail("the event %s:%s lacks its usual field %s", listener->system,
				  listener->name, field->name) : 0;
}

int watch_start(struct watch *watch)
{
	int status = place_fields(watch);

	reader_lock(run_reader);
	status = status ?: reader_listen(run_reader, &watch->listener);
	reader_unlock(run_reader);
	if (status)
		return -1;
	watch->next = latest;
	latest = watch;
	return 0;
}

/*
 * The probe goes with the run's other events. @arguments is NULL if they could not be worked
 * out for want of BTF.
 */
int watch_start_probe(struct watch *watch, const char *function, const char *arguments)
{
	if (!arguments)
		return fail("this kernel has no BTF, which the probe on %s() needs", function);
	if (tfs_write("dynamic_events", textf("p:%s/%s %s %s", run_name, watch->listener.name,
					      function, arguments)))
		return fail("this kernel takes no kprobe on %s(): %m", function);
	watch->listener.system = run_name;
	watch->listener.is_apart = !watch->is_frequent;
	return watch_start(watch);
}

void watch_stop(struct watch *watch)
{
	reader_lock(run_reader);
	reader_unlisten(run_reader, &watch->listener);
	watch->listener.id = 0;
	for (struct watch **place = &latest; *place; place = &(*place)->next) {
		if (*place == watch) {
			*place = watch->next;
			break;
		}
	}
	reader_unlock(run_reader);
}

/* The reader has been closed, so it need not be told. */
void watches_stop(void)
{
	for (; latest; latest = latest->next)
		latest->listener.id = 0;
}

/* Gives the watch all records of its event at once, before the recording is played. */
int watch_scan_recording(struct watch *watch)
{
	if (place_fields(watch))
		return -1;
	recording_scan(&watch->listener);
	return 0;
}

char *watch_string(const struct watch *watch, const struct record *record, int field)
{
	u32 locator = watch_number(watch, record, field);

	return must(strndup(record->data + (locator & U16_MAX), locator >> 16));
}
