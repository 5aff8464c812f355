// SPDX-License-Identifier: GPL-2.0
/* Hands the occurrences of a synthetic event that users have asked for to the home to record. */
#include <linux/err.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "../../../synth/record.h"
#include "home.h"
#include "listener.h"
#include "log.h"
#include "recording.h"
#include "synth.h"

/**
 * struct hist_recording - what the two files hold. It exists while it is in use.
 * @listener: has the filter. It is paused unless the file enable has 1.
 * @site: the synthetic event
 * @attached: @listener is on @site, and the home is ready to record
 * @switches: how many enable_event and disable_event triggers name @site. They can neither
 *	allocate nor wait, so they keep it @attached.
 */
struct hist_recording {
	struct hist_listener listener;
	struct hist_site *site;
	bool attached;
	unsigned int switches;
};

static void record(struct hist_listener *listener, struct hist_event *event)
{
	struct hist_site *site = container_of(listener, struct hist_recording, listener)->site;

	synth_finish_draft((void *)event->record, site->synth);
	hist_home_record(site, event);
}

static struct hist_recording *open_recording(struct hist_site *site)
{
	if (site->recording)
		return site->recording;
	site->recording = kzalloc(sizeof(*site->recording), GFP_KERNEL);
	if (site->recording)
		*site->recording = (struct hist_recording){
			.listener = { .act = record, .paused = true }, .site = site,
		};
	return site->recording;
}

static bool is_enabled(const struct hist_recording *recording)
{
	return recording && !READ_ONCE(recording->listener.paused);
}

/* Gives up what is no longer needed. */
static void close_recording(struct hist_recording *recording)
{
	if (is_enabled(recording) || recording->switches)
		return;
	if (recording->attached) {
		hist_listener_remove(recording->site, &recording->listener);
		hist_home_stop_recording(recording->site);
		recording->attached = false;
	}
	if (recording->listener.filter)
		return;
	recording->site->recording = NULL;
	kfree(recording);
}

static int attach(struct hist_recording *recording)
{
	struct hist_error error = { "1" };
	int err;

	if (recording->attached)
		return 0;
	err = hist_home_start_recording(recording->site);
	if (err)
		return err;
	err = hist_listener_add(recording->site, &recording->listener, &error);
	if (err)
		hist_home_stop_recording(recording->site);
	recording->attached = !err;
	return err;
}

/* Gets @site ready for hist_recording_switch(). Returns 0 or a negative errno. */
int hist_recording_hold(struct hist_site *site)
{
	struct hist_recording *recording = open_recording(site);
	int err;

	if (!recording)
		return -ENOMEM;
	err = attach(recording);
	recording->switches += !err;
	close_recording(recording);
	return err;
}

/* The event stays enabled or disabled, as it last was. */
void hist_recording_release(struct hist_site *site)
{
	site->recording->switches--;
	close_recording(site->recording);
}

/* Any context. @site must be held. */
void hist_recording_switch(struct hist_site *site, bool enabled)
{
	WRITE_ONCE(site->recording->listener.paused, !enabled);
}

/* As in tracefs, a star says that a trigger may change the value. */
void hist_enable_show(struct seq_file *m, const struct hist_where *place)
{
	const struct hist_recording *recording = place->site->recording;

	seq_printf(m, "%d%s\n", is_enabled(recording), recording && recording->switches ? "*" : "");
}

static int set_enabled(struct hist_site *site, bool enabled)
{
	struct hist_recording *recording = open_recording(site);
	int err;

	if (!recording)
		return -ENOMEM;
	err = enabled ? attach(recording) : 0;
	if (!err)
		hist_recording_switch(site, enabled);
	close_recording(recording);
	return err;
}

/* Returns 0, 1 or -EINVAL. */
static int parse_enabled(char *text)
{
	u64 value;

	return kstrtoull(strim(text), 10, &value) || value > 1 ? -EINVAL : value;
}

int hist_enable_write(const struct hist_where *place, char *text, size_t size)
{
	int enabled = parse_enabled(text);

	return enabled < 0 ? enabled : set_enabled(place->site, enabled);
}

/* As in tracefs, an X stands for a mixture. */
void hist_enable_all_show(struct seq_file *m, const struct hist_where *place)
{
	const struct synth_event *event;
	const struct hist_site *site;
	unsigned int on = 0, all = 0;

	list_for_each_entry(event, &hist_synth_events, node)
		all++;
	list_for_each_entry(site, &place->instance->sites, node)
		on += is_enabled(site->recording);
	seq_puts(m, !on ? "0\n" : on == all ? "1\n" : "X\n");
}

int hist_enable_all_write(const struct hist_where *place, char *text, size_t size)
{
	int enabled = parse_enabled(text), err = enabled < 0 ? enabled : 0;
	const struct synth_event *event;
	struct hist_site *site;

	list_for_each_entry(event, &hist_synth_events, node) {
		if (err)
			break;
		site = hist_site_look_up(place->instance, SYNTH_SYSTEM, event->def->name);
		err = IS_ERR(site) ? PTR_ERR(site) : set_enabled(site, enabled);
	}
	return err;
}

/* The recording takes over @filter and @text. */
static void replace_filter(struct hist_recording *recording, struct hist_filter *filter,
			   const char *text)
{
	struct hist_listener *listener = &recording->listener;
	struct hist_filter *old = listener->filter;

	kfree((void *)listener->filter_text);
	listener->filter_text = text;
	/* The old filter may need the context until it has gone, and the new one from the start. */
	if (text && (strstr(text, "common_flags") || strstr(text, "common_preempt_count")))
		hist_note_wanted_context();
	/* Pairs with the dependent load in hist_site_run(). */
	smp_store_release(&listener->filter, filter);
	if (recording->attached && old)
		hist_sync();
	hist_filter_free(old);
	hist_note_wanted_context();
}

static int set_filter(struct hist_recording *recording, const char *text)
{
	struct hist_error error = { text };
	struct hist_filter *filter = hist_filter_create(recording->site, text, &error);

	if (error.why)
		hist_log(recording->site->instance, "filter", *error.why, text, error.column);
	if (IS_ERR(filter))
		return PTR_ERR(filter);
	text = kstrdup(text, GFP_KERNEL);
	if (!text) {
		hist_filter_free(filter);
		return -ENOMEM;
	}
	replace_filter(recording, filter, text);
	return 0;
}

void hist_record_filter_show(struct seq_file *m, const struct hist_where *place)
{
	const struct hist_recording *recording = place->site->recording;
	const char *text = recording ? recording->listener.filter_text : NULL;

	seq_printf(m, "%s\n", text ?: "none");
}

/* As in tracefs, the text "0" removes the filter. */
int hist_record_filter_write(const struct hist_where *place, char *text, size_t size)
{
	struct hist_recording *recording = open_recording(place->site);
	int err = 0;

	if (!recording)
		return -ENOMEM;
	text = strim(text);
	if (strcmp(text, "0"))
		err = set_filter(recording, text);
	else
		replace_filter(recording, NULL, NULL);
	close_recording(recording);
	return err;
}

void hist_recording_remove(struct hist_site *site)
{
	if (!site->recording)
		return;
	hist_recording_switch(site, false);
	replace_filter(site->recording, NULL, NULL);
	close_recording(site->recording);
}
