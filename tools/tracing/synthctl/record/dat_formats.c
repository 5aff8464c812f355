// SPDX-License-Identifier: GPL-2.0
/*
 * libtracecmd keeps the formats of a recording only as it has parsed them, and the rest of
 * synthctl reads them as text. This writes them out again. Of a print format it keeps the
 * arguments that give names to a field's values, which is all that tracefs/flags.c uses.
 */
#include <ctype.h>
#include <event-parse.h>

#include "record/dat.h"
#include "util/util.h"

static void print_fields(const struct tep_format_field *field)
{
	for (; field; field = field->next) {
		/* The brackets follow the name, but for an array whose size varies. */
		int base = field->flags & TEP_FIELD_IS_DYNAMIC ? strlen(field->type) :
								 strcspn(field->type, "[");

		printf("\tfield:%.*s %s%s;\toffset:%d;\tsize:%d;\tsigned:%d;\n", base, field->type,
		       field->name, field->type + base, field->offset, field->size,
		       !!(field->flags & TEP_FIELD_IS_SIGNED));
	}
	putchar('\n');
}

static void print_argument(const struct tep_print_arg *argument);

static void print_names(const char *function, const struct tep_print_arg *of, const char *between,
			const struct tep_print_flag_sym *names)
{
	printf("%s(", function);
	print_argument(of);
	if (between)
		printf(", \"%s\"", between);
	for (; names; names = names->next)
		printf(", { %s, \"%s\" }", names->value, names->str);
	putchar(')');
}

static void print_operation(const struct tep_print_arg_op *operation)
{
	bool is_choice = !strcmp(operation->op, ":");

	if (!strcmp(operation->op, "[")) {
		putchar('0');
		return;
	}
	fputs(is_choice ? "" : "(", stdout);
	if (operation->left && operation->left->type != TEP_PRINT_NULL)
		print_argument(operation->left);
	printf(" %s ", operation->op);
	print_argument(operation->right);
	fputs(is_choice ? "" : ")", stdout);
}

static void print_argument(const struct tep_print_arg *argument)
{
	switch (argument ? argument->type : TEP_PRINT_NULL) {
	case TEP_PRINT_ATOM:
		printf(isdigit((unsigned char)*argument->atom.atom) ? "%s" : "\"%s\"",
		       argument->atom.atom);
		break;
	case TEP_PRINT_FIELD:
		printf("REC->%s", argument->field.name);
		break;
	case TEP_PRINT_FLAGS:
		print_names("__print_flags", argument->flags.field, argument->flags.delim ?: "",
			    argument->flags.flags);
		break;
	case TEP_PRINT_SYMBOL:
		print_names("__print_symbolic", argument->symbol.field, NULL,
			    argument->symbol.symbols);
		break;
	case TEP_PRINT_TYPE:
		print_argument(argument->typecast.item);
		break;
	case TEP_PRINT_OP:
		print_operation(&argument->op);
		break;
	default:
		putchar('0');
	}
}

void dat_print_formats(struct tep_handle *tep)
{
	for (int i = 0; i < tep_get_events_count(tep); i++) {
		const struct tep_event *event = tep_get_event(tep, i);
		const struct tep_print_arg *argument =
			event->flags & TEP_EVENT_FL_FAILED ? NULL : event->print_fmt.args;

		printf("system: %s\nname: %s\nID: %d\nformat:\n", event->system, event->name,
		       event->id);
		print_fields(event->format.common_fields);
		print_fields(event->format.fields);
		fputs("print fmt: \"\"", stdout);
		for (; argument; argument = argument->next) {
			fputs(", ", stdout);
			print_argument(argument);
		}
		putchar('\n');
	}
}
