// SPDX-License-Identifier: GPL-2.0
/* The snapshot() action, through the tracing core's conditional snapshots. */
#include <linux/seqlock.h>
#include <linux/slab.h>

#include "../../core/hist.h"
#include "compat/snapshot.h"
#include "tap.h"

/**
 * struct peak - the value that last caused a snapshot
 * @changes: lets a reader do without the instance's private lock, which the writers hold
 * @is_set: whether there has been a snapshot
 * @words: the value, and the packed key with its label
 */
struct peak {
	seqcount_t changes;
	bool is_set;
	u64 words[];
};

struct candidate {
	struct hist *hist;
	u64 value;
	const u64 *key;
};

static struct peak *peak_of(const struct hist *hist)
{
	return (struct peak *)hist->peak;
}

static size_t key_words(const struct hist *hist)
{
	return hist->spec->layout.trackers_at;
}

/* Anyone else's snapshot has no candidate, and must not replace ours. */
static bool is_new_peak(struct trace_array *tr, void *data)
{
	const struct candidate *candidate = data;
	struct peak *peak;

	if (!candidate)
		return false;
	peak = peak_of(candidate->hist);
	if (!hist_beats(hist_rule_of(candidate->hist->spec->snapshot_action), candidate->value,
			peak->words[0]))
		return false;
	raw_write_seqcount_begin(&peak->changes);
	peak->is_set = true;
	peak->words[0] = candidate->value;
	memcpy(peak->words + 1, candidate->key, key_words(candidate->hist) * sizeof(u64));
	raw_write_seqcount_end(&peak->changes);
	return true;
}

void hist_snapshot_offer(struct hist *hist, u64 value, const u64 *key)
{
	struct candidate candidate = { hist, value, key };

	tracing_snapshot_cond(hist_trace_array(hist->instance), &candidate);
}

int hist_snapshot_start(struct hist *hist, struct hist_error *error)
{
	struct peak *peak = kzalloc(struct_size(peak, words, 1 + key_words(hist)), GFP_KERNEL);
	int err;

	if (!peak)
		return -ENOMEM;
	seqcount_init(&peak->changes);
	hist->peak = (u64 *)peak;
	err = tracing_snapshot_cond_enable(hist_trace_array(hist->instance), hist, is_new_peak);
	if (!err)
		return 0;
	kfree(peak);
	if (err == -EBUSY)
		return hist_fail(error, err, "snapshot",
				 "Another trigger or a tracer is using this instance's snapshot");
	return hist_fail(error, err, "snapshot", "There is no snapshot buffer to be had");
}

void hist_snapshot_stop(struct hist *hist)
{
	tracing_snapshot_cond_disable(hist_trace_array(hist->instance));
	kfree(hist->peak);
}

bool hist_snapshot_read(struct hist *hist, u64 *words)
{
	const struct peak *peak = peak_of(hist);
	unsigned int changes;
	bool is_set;

	do {
		changes = raw_read_seqcount_begin(&peak->changes);
		is_set = peak->is_set;
		memcpy(words, peak->words, flex_array_size(peak, words, 1 + key_words(hist)));
	} while (read_seqcount_retry(&peak->changes, changes));
	return is_set;
}
