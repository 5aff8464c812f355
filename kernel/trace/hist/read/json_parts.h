/* SPDX-License-Identifier: GPL-2.0 */
/* Prints the pieces that the files in JSON have in common. */
#ifndef _HIST_JSON_PARTS_H
#define _HIST_JSON_PARTS_H

#include "copy.h"

void hist_json_string(struct seq_file *m, const char *text);
void hist_json_number(struct seq_file *m, const char *before, u64 number, bool is_signed);
void hist_json_member(struct seq_file *m, bool first, struct hist_json_name name,
		      const char *suffix);
void hist_json_data(struct seq_file *m, const struct hist_term *term, const u64 *words);
void hist_json_key(struct seq_file *m, const struct hist_copy *copy, const u64 *key, bool labelled);
void hist_json_begin(struct seq_file *m, const struct hist_copy *copy);

#endif /* _HIST_JSON_PARTS_H */
