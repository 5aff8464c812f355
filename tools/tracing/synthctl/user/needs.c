// SPDX-License-Identifier: GPL-2.0
/* Reads the needs off the text of triggers. A word within a string adds one, at a small cost. */
#include "user/needs.h"
#include "util/util.h"

/* A word that is a field of the event itself means that field. */
static const struct {
	const char *word;
	unsigned int needs;
} meanings[] = {
	{ "common_comm", NEED_NAMES },
	{ "comm", NEED_NAMES },
	{ "COMM", NEED_NAMES },
	{ "comm(", NEED_NAMES },
	{ "common_pid.execname", NEED_NAMES },
	{ "common_tgid", NEED_TGIDS },
	{ "tgid(", NEED_TGIDS },
	{ "uid(", NEED_UIDS },
	{ "common_cgroup", NEED_CGROUPS },
	{ "cgroup(", NEED_CGROUPS },
	{ "vpid(", NEED_VPIDS },
	{ "task(", NEED_IDENTITY },
	{ "compat(", NEED_COMPAT },
	{ "syscall_nr(", NEED_COMPAT },
	{ "on_cpu(", NEED_ON_CPU },
	{ "blocker_comm(", NEED_BLOCKERS },
	{ "blocker_pid(", NEED_BLOCKERS },
	{ "blocker_prio(", NEED_BLOCKERS },
	{ "blocker_time(", NEED_BLOCKERS },
	{ "throttled_by(", NEED_BLOCKERS },
	{ "common_stacktrace", NEED_STACK },
	{ "stacktrace", NEED_STACK },
	{ "STACKTRACE", NEED_STACK },
	{ "kernel_stack_id(", NEED_STACK },
	{ "full_stack_id(", NEED_STACK | NEED_USER_PART },
	{ "user_stack_id(", NEED_USER_STACK },
	{ "common_user_stack", NEED_USER_STACK },
};

static bool is_in_name(char c)
{
	return isalnum(c) || c == '_';
}

/* After a dot a word is a modifier, and after a dollar sign a variable. */
static bool has_word(const char *text, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = text; at && (at = strstr(at, word)); at++) {
		bool begins = at == text || !(is_in_name(at[-1]) || strchr(".$", at[-1]));

		if (begins && !(is_in_name(at[length - 1]) && is_in_name(at[length])))
			return true;
	}
	return false;
}

bool listener_mentions(const struct hist_listener *listener, const char *word)
{
	return has_word(listener->filter_text, word) ||
	       (listener->trigger && has_word(hist_spec_of(listener->trigger)->text, word));
}

unsigned int listener_needs(struct hist_site *site, const struct hist_listener *listener)
{
	unsigned int needs = 0;
	struct hist_field field;

	for (size_t i = 0; i < countof(meanings); i++)
		if (listener_mentions(listener, meanings[i].word) &&
		    hist_site_field(site, meanings[i].word, &field) == -ENOENT)
			needs |= meanings[i].needs;
	return needs;
}

unsigned int site_needs(struct hist_site *site)
{
	const struct hist_listener *listener;
	unsigned int needs = 0;

	list_for_each_entry(listener, &site->listeners, node)
		needs |= listener_needs(site, listener);
	return needs;
}
