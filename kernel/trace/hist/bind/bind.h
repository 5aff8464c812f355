/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The binder turns a parsed command into a spec: it resolves the names, and checks the
 * types. It changes nothing outside the spec, except that it holds the synthetic events that
 * it finds until hist_unbind().
 *
 * Binding has two stages. hist_bind_identity() does enough to tell which histogram a command
 * means, which is all that removing or pausing one needs. hist_bind_new() does the rest for
 * a new histogram.
 */
#ifndef _HIST_BIND_H
#define _HIST_BIND_H

#include <linux/err.h>

#include "../spec/spec.h"

/**
 * struct hist_binder - the state of binding one command
 * @spec: the spec that is being filled in
 * @site: the event that the command was written to
 * @error: gets the cause of a refusal
 * @adds: whether the command can only mean a new histogram
 * @is_field_hist: whether this is a field histogram. An event may have one for each pairing,
 *	so the name of its variable need not be unique there.
 * @nr_reads: how many variables of other histograms the command reads so far
 * @nr_made: how many hidden variables stock Linux would have made for the actions so far.
 *	They count towards the limit on variables here too.
 */
struct hist_binder {
	struct hist_spec *spec;
	struct hist_site *site;
	struct hist_error *error;
	bool adds, is_field_hist;
	unsigned int nr_reads, nr_made;
};

int hist_bind_identity(struct hist_binder *binder);
int hist_bind_new(struct hist_binder *binder);
void hist_unbind(struct hist_spec *spec);

/*
 * The rest is for the binder's own files. A function that returns a term returns an
 * ERR_PTR() if it refuses the command.
 */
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
int hist_bind_callee(struct hist_binder *binder, struct hist_term *term,
		     const struct hist_node *node);
int hist_bind_result(struct hist_binder *binder, struct hist_term *term,
		     const struct hist_node *node);

int hist_find_field(struct hist_pool *pool, struct hist_site *site, const char *name,
		    struct hist_field *field);
struct hist_term *hist_bind_field(struct hist_binder *binder, const struct hist_node *node,
				  enum hist_place place);
int hist_bind_modifier(struct hist_binder *binder, struct hist_term *term,
		       const struct hist_node *node, enum hist_place place);

struct hist *hist_find_owner(struct hist_site *site, const char *name);
int hist_own_var(const struct hist_binder *binder, const struct hist_node *node);
struct hist_term *hist_bind_var(struct hist_binder *binder, const struct hist_node *node,
				struct hist_site *preferred, const char *blamed);
struct hist_term *hist_bind_matched_field(struct hist_binder *binder, struct hist_site *site,
					  const char *name);
int hist_link_field_hists(struct hist_binder *binder);

int hist_bind_matches(struct hist_binder *binder);
int hist_bind_actions(struct hist_binder *binder);

#endif /* _HIST_BIND_H */
