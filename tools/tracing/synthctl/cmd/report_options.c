// SPDX-License-Identifier: GPL-2.0
/* The options that every reporting subcommand takes. */
#include <locale.h>

#include "cmd/report_options.h"
#include "format/format.h"
#include "util/error.h"
#include "util/util.h"
#include "view/grid.h"

const char report_options_help[] =
	"  -o, --output FILE          write to FILE, not to standard output\n"
	"      --format FORMAT        table, json, csv, folded, prometheus or html\n"
	"      --json                 the same as --format json\n"
	"      --sort COLUMN,...      each may end in .ascending or .descending\n"
	"      --hierarchy            nest the rows by key, with subtotals\n"
	"      --percent-limit N      hide rows with a share under N percent\n"
	"  -w, --column-widths N,...  the table's column widths; 0 is automatic\n";

static int set_format(struct report_options *options, const char *name)
{
	options->format = format_find(name);
	if (options->format)
		return 1;
	return fail("--format: '%s' is not table, json, csv, folded, prometheus or html", name);
}

/* A script's 0.5 must work in every locale, and so must the locale's own 0,5. */
static int set_percent_limit(struct report_options *options, const char *text)
{
	locale_t plain = must(newlocale(LC_ALL_MASK, "C", NULL));
	char *end;
	double limit = strtod_l(text, &end, plain);

	freelocale(plain);
	if (*end == ',')
		limit = strtod(text, &end);
	if (end == text || (*end && strcmp(end, "%")) || !(limit >= 0 && limit <= 100))
		return fail("--percent-limit: '%s' is not a number from 0 to 100", text);
	options->percent_limit = limit;
	return 1;
}

int report_option(struct report_options *options, int option, const char *arg)
{
	size_t widths[GRID_MAX_COLUMNS];

	switch (option) {
	case 'o':
		options->output = strcmp(arg, "-") ? arg : NULL;
		return *arg ? 1 : fail("-o: the file name is empty");
	case 'w':
		options->widths = arg;
		return grid_parse_widths(widths, arg) ?: 1;
	case REPORT_OPT_JSON:
		return set_format(options, "json");
	case REPORT_OPT_FORMAT:
		return set_format(options, arg);
	case REPORT_OPT_SORT:
		options->sort = arg;
		return 1;
	case REPORT_OPT_HIERARCHY:
		options->hierarchy = true;
		return 1;
	case REPORT_OPT_PERCENT_LIMIT:
		return set_percent_limit(options, arg);
	default:
		return 0;
	}
}
