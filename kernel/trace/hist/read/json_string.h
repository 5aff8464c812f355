/* SPDX-License-Identifier: GPL-2.0 */
/* Any bytes as the inside of a JSON string. */
#ifndef _HIST_JSON_STRING_H
#define _HIST_JSON_STRING_H

struct seq_file;

void hist_json_escape(struct seq_file *m, const char *text);

#endif /* _HIST_JSON_STRING_H */
