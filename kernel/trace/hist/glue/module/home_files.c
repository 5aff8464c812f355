// SPDX-License-Identifier: GPL-2.0
/* The control files that only the module has. */
#include "../common/callees.h"
#include "../standalone/home.h"
#include "../standalone/stacks_file.h"
#include "inject.h"
#include "instance_files.h"

const struct hist_file hist_home_files[] = {
	{ "hist_target", hist_target_file_show, hist_target_file_write, hist_target_file_truncate },
	{ "hist_census", .write = hist_census_file_write },
	{ "hist_states", hist_states_file_show, hist_states_file_write, hist_states_file_truncate },
	{ "hist_stacks", hist_stacks_file_show, hist_stacks_file_write, hist_stacks_file_truncate },
#ifdef HIST_HAS_CALLEES
	{ "hist_calls", hist_calls_file_show, hist_calls_file_write, hist_calls_file_truncate },
#endif
	{}
};

const struct hist_file hist_home_event_files[] = {
	{ "inject", .write = hist_inject },
	{}
};
