/* SPDX-License-Identifier: GPL-2.0 */
/* Prints any bytes so that they are valid between the quotes of a JSON string. */
#ifndef _HIST_JSON_STRING_H
#define _HIST_JSON_STRING_H

struct seq_file;

void hist_json_escape(struct seq_file *m, const char *text);

#endif /* _HIST_JSON_STRING_H */
