/* SPDX-License-Identifier: GPL-2.0 */
/* --explain during a run. plan/explain.h has the engine's part. All of these take NULL too. */
#ifndef RUN_EXPLAIN_H
#define RUN_EXPLAIN_H

#include "plan/measure.h"

struct explainer;

/* Returns NULL without --explain. The caller frees it once the engine has stopped. */
struct explainer *explainer_new(const struct measurement *m);

/* Call this before the plan is carried out. Returns 0, or -1 with the cause in last_error(). */
int explainer_prepare(struct explainer *explainer);

/* Call these before and after the table is read for @result. The second explains its worst. */
void explainer_cut(struct explainer *explainer);
void explainer_add(struct explainer *explainer, struct result *result);

/* Call this before the plan is taken back. It may be called again. */
void explainer_stop(struct explainer *explainer);

#endif /* RUN_EXPLAIN_H */
