// SPDX-License-Identifier: GPL-2.0
/* The action snapshot(). A peak is whether it is set, the value, and the key with its label. */
#include "user.h"

enum { PEAK_IS_SET, PEAK_VALUE, PEAK_KEY };

void (*hist_user_snapshot)(u64 value);

static size_t key_words(const struct hist *hist)
{
	return hist->spec->layout.trackers_at;
}

int hist_snapshot_start(struct hist *hist, struct hist_error *error)
{
	hist->peak = calloc(PEAK_KEY + key_words(hist), sizeof(u64));
	return hist->peak ? 0 : -ENOMEM;
}

void hist_snapshot_stop(struct hist *hist)
{
	free(hist->peak);
}

void hist_snapshot_offer(struct hist *hist, u64 value, const u64 *key)
{
	if (!hist_beats(hist_rule_of(hist->spec->snapshot_action), value, hist->peak[PEAK_VALUE]))
		return;
	hist->peak[PEAK_IS_SET] = true;
	hist->peak[PEAK_VALUE] = value;
	memcpy(hist->peak + PEAK_KEY, key, key_words(hist) * sizeof(u64));
	if (hist_user_snapshot)
		hist_user_snapshot(value);
}

bool hist_snapshot_read(struct hist *hist, u64 *peak)
{
	memcpy(peak, hist->peak + PEAK_VALUE, (1 + key_words(hist)) * sizeof(u64));
	return hist->peak[PEAK_IS_SET];
}
