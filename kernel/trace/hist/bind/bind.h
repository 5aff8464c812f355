/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The binder resolves the names in a parsed command, and checks its types. It
 * changes nothing outside the spec, but holds the synthetic events that it finds.
 */
#ifndef _HIST_BIND_H
#define _HIST_BIND_H

#include <linux/err.h>

#include "../spec/spec.h"

/**
 * struct hist_binder - the state of binding one command
 * @spec: the result
 * @site: the event that the command is for
 * @error: for a refusal
 * @adds: the command can only mean a new histogram
 * @is_field_hist: it is a field histogram, of which an event may have one for each pairing
 * @nr_reads: the variables of other histograms that it reads
 * @nr_made: the variables that stock would make for its actions
 */
struct hist_binder {
	struct hist_spec *spec;
	struct trace_event_file *site;
	struct hist_error *error;
	bool adds, is_field_hist;
	unsigned int nr_reads, nr_made;
};

int hist_bind_identity(struct hist_binder *binder);
int hist_bind_new(struct hist_binder *binder);
void hist_unbind(struct hist_spec *spec);

/* The parts of the binder. Those that give a term give an ERR_PTR() for a refusal. */
#define hist_refuse_term(binder, word, message) ERR_PTR(hist_refuse((binder)->error, word, message))

/* Returns an empty term that the spec owns, or an ERR_PTR(). */
static inline struct hist_term *hist_new_term(struct hist_binder *binder, enum hist_term_kind kind)
{
	struct hist_term *term = hist_pool_alloc(&binder->spec->pool, sizeof(*term));

	if (!term)
		return ERR_PTR(-ENOMEM);
	term->kind = kind;
	return term;
}

struct hist_term *hist_bind_term(struct hist_binder *binder, const struct hist_node *node,
				 enum hist_place place);

int hist_find_field(struct hist_pool *pool, struct trace_event_file *site, const char *name,
		    struct hist_field *field);
struct hist_term *hist_bind_field(struct hist_binder *binder, const struct hist_node *node,
				  enum hist_place place);
int hist_bind_modifier(struct hist_binder *binder, struct hist_term *term,
		       const struct hist_node *node, enum hist_place place);

struct hist *hist_find_owner(struct trace_event_file *site, const char *name);
int hist_own_var(const struct hist_binder *binder, const struct hist_node *node);
struct hist_term *hist_bind_var(struct hist_binder *binder, const struct hist_node *node,
				struct trace_event_file *preferred, const char *blamed);
struct hist_term *hist_bind_matched_field(struct hist_binder *binder, struct trace_event_file *site,
					  const char *name);
int hist_link_field_hists(struct hist_binder *binder);

int hist_bind_matches(struct hist_binder *binder);
int hist_bind_actions(struct hist_binder *binder);

#endif /* _HIST_BIND_H */
