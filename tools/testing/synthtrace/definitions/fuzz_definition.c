// SPDX-License-Identifier: GPL-2.0
/* Any text is refused with a cause, or gives a definition that reads back as itself. */
#include <assert.h>

#include "synth/parse.h"

static struct synth_def *parse(const char *text)
{
	struct synth_command command;
	struct synth_def *def;

	if (!synth_parse_name(&command, text, strstarts(text, "s:")) &&
	    !synth_parse_fields(&command, &def))
		return def;
	assert(synth_error_text[command.error] && command.column <= strlen(text));
	return NULL;
}

/* Gives a definition, with the layout of its record if @laid_out; for free(). */
static char *describe(const struct synth_def *def, bool laid_out)
{
	size_t size;
	char *text;
	FILE *stream = open_memstream(&text, &size);

	fputs(def->name, stream);
	for (unsigned int i = 0; i < def->nr_fields; i++) {
		const struct synth_def_field *field = &def->fields[i];

		assert(field->size && field->offset + field->size <= def->fixed_size);
		fprintf(stream, " %s %s;", synth_written_type(field), field->name);
		if (laid_out)
			fprintf(stream, "%d %u %u", field->kind, field->offset, field->size);
	}
	fclose(stream);
	return text;
}

static void check_read_back(const struct synth_def *def)
{
	char *text = describe(def, false), *first = describe(def, true), *second;
	struct synth_def *again = parse(text);

	assert(again && def->nr_fields >= 1 && def->nr_fields <= SYNTH_MAX_FIELDS);
	second = describe(again, true);
	assert(!strcmp(first, second));
	kfree(again);
	free(text);
	free(first);
	free(second);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	char *text = strndup(data, size);
	struct synth_def *def = parse(skip_spaces(text));

	if (def)
		check_read_back(def);
	kfree(def);
	free(text);
	return 0;
}
