/* SPDX-License-Identifier: GPL-2.0 */
/* The text by which users see the definition of a synthetic event. */
#ifndef _SYNTH_FORMAT_H
#define _SYNTH_FORMAT_H

#include "def.h"

struct seq_file;

void synth_show_definition(struct seq_file *m, const struct synth_def *def);
char *synth_print_format(const struct synth_def *def);

#endif /* _SYNTH_FORMAT_H */
