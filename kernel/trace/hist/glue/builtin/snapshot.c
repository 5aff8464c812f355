// SPDX-License-Identifier: GPL-2.0
/*
 * The snapshot() action. The instance's max_lock covers a histogram's peak, which
 * is whether it is set, the value, and the packed key with its label.
 */
#include <linux/slab.h>

#include "glue.h"

enum { PEAK_IS_SET, PEAK_VALUE, PEAK_KEY };

struct candidate {
	struct hist *hist;
	u64 value;
	const u64 *key;
};

static size_t key_bytes(const struct hist *hist)
{
	return hist->spec->layout.trackers_at * sizeof(u64);
}

/* Anyone else's snapshot has no candidate, and must not replace ours. */
static bool is_new_peak(struct trace_array *tr, void *data)
{
	const struct candidate *candidate = data;
	u64 *peak;

	if (!candidate)
		return false;
	peak = candidate->hist->peak;
	if (!hist_beats(hist_rule_of(candidate->hist->spec->snapshot_action), candidate->value,
			peak[PEAK_VALUE]))
		return false;
	peak[PEAK_IS_SET] = true;
	peak[PEAK_VALUE] = candidate->value;
	memcpy(peak + PEAK_KEY, candidate->key, key_bytes(candidate->hist));
	return true;
}

/**
 * hist_snapshot_offer - swap the trace buffer, if a value is the peak of all rows
 * @hist: has snapshot()
 * @value: has just become the tracked value of its row
 * @key: the start of that row
 */
void hist_snapshot_offer(struct hist *hist, u64 value, const u64 *key)
{
	struct candidate candidate = { hist, value, key };

	tracing_snapshot_cond(hist_array_of(hist->instance), &candidate);
}

int hist_snapshot_start(struct hist *hist, struct hist_error *error)
{
	int err;

	hist->peak = kzalloc(PEAK_KEY * sizeof(u64) + key_bytes(hist), GFP_KERNEL);
	if (!hist->peak)
		return -ENOMEM;
	err = tracing_snapshot_cond_enable(hist_array_of(hist->instance), hist, is_new_peak);
	if (!err)
		return 0;
	kfree(hist->peak);
	if (err == -EBUSY)
		return hist_fail(error, err, "snapshot",
				 "Another trigger or a tracer is using this instance's snapshot");
	return hist_fail(error, err, "snapshot", "There is no snapshot buffer to be had");
}

void hist_snapshot_stop(struct hist *hist)
{
	tracing_snapshot_cond_disable(hist_array_of(hist->instance));
	kfree(hist->peak);
}

bool hist_snapshot_read(struct hist *hist, u64 *peak)
{
	struct trace_array *array = hist_array_of(hist->instance);
	bool is_set;

	local_irq_disable();
	arch_spin_lock(&array->max_lock);
	is_set = hist->peak[PEAK_IS_SET];
	memcpy(peak, hist->peak + PEAK_VALUE, sizeof(u64) + key_bytes(hist));
	arch_spin_unlock(&array->max_lock);
	local_irq_enable();
	return is_set;
}
