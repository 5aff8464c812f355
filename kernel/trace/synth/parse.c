// SPDX-License-Identifier: GPL-2.0
/*
 * The parser of synthetic event definitions:
 *
 *	[s:[synthetic/]]NAME FIELD[[;] FIELD]...
 *	FIELD = [unsigned] TYPE NAME
 *
 * Brackets may follow either the type or the name of a field. The event's name
 * is parsed in a step of its own, because a name that is taken is reported
 * ahead of any mistake in the fields.
 */
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/overflow.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "parse.h"

const char *synth_error_text[SYNTH_NR_ERRORS] = {
	[SYNTH_ERR_FORM]	= "Expected a name and fields, as in: wakeup u64 lat; pid_t pid",
	[SYNTH_ERR_SYSTEM]	= "A '/' may only appear in the prefix s:synthetic/",
	[SYNTH_ERR_NAME]	= "A name is letters, digits and '_', and starts with no digit",
	[SYNTH_ERR_EXISTS]	= "This name is taken; remove that event first, or choose another",
	[SYNTH_ERR_TOO_MANY]	= "An event has at most 64 fields",
	[SYNTH_ERR_UNSIGNED]	= "After 'unsigned' come char, int or long, and then a name",
	[SYNTH_ERR_NO_NAME]	= "A field needs both a type and a name",
	[SYNTH_ERR_TYPE]	= "Unknown type; use u8..u64, s8..s64, int, pid_t, char[N], long[]",
	[SYNTH_ERR_LENGTH]	= "A string is char[N] with N up to 256, or char[]",
};

static const struct number_type {
	const char *name, *format;
	unsigned int size;
} number_types[] = {
	{ "u8",			"%u",	1 },
	{ "u16",		"%u",	2 },
	{ "u32",		"%u",	4 },
	{ "u64",		"%llu",	8 },
	{ "s8",			"%d",	1 },
	{ "s16",		"%d",	2 },
	{ "s32",		"%d",	4 },
	{ "s64",		"%lld",	8 },
	{ "char",		"%d",	1 },
	{ "int",		"%d",	sizeof(int) },
	{ "long",		"%ld",	sizeof(long) },
	{ "unsigned char",	"%u",	1 },
	{ "unsigned int",	"%u",	sizeof(int) },
	{ "unsigned long",	"%lu",	sizeof(long) },
	{ "bool",		"%d",	sizeof(bool) },
	{ "pid_t",		"%d",	sizeof(pid_t) },
	{ "gfp_t",		"%x",	sizeof(gfp_t) },
};

#define WORD(literal)	((struct synth_word){ literal, sizeof(literal) - 1 })
#define WHOLE_COMMAND	WORD("")

/* The words of one field. @brackets is the end of @name, from its '[' on. */
struct field_words {
	bool is_unsigned;
	struct synth_word type, name, brackets;
};

struct parser {
	struct synth_command *cmd;
	const char *next;	/* in the command */
	char *pool;		/* unused room for strings, behind the fields */
};

/**
 * synth_blame - note why a command is refused
 * @cmd: the command
 * @error: the cause
 * @word: the piece of the command that is at fault
 *
 * For compatibility the caret goes to the first text that reads like @word,
 * which may lie before it.
 */
void synth_blame(struct synth_command *cmd, enum synth_error error, struct synth_word word)
{
	cmd->error = error;
	cmd->column = 0;
	while (strncmp(cmd->text + cmd->column, word.text, word.len))
		cmd->column++;
}

static int refuse(struct synth_command *cmd, enum synth_error error, struct synth_word word)
{
	synth_blame(cmd, error, word);
	return -EINVAL;
}

/**
 * synth_first_word - find the text up to white space or the end
 * @text: where the word starts
 *
 * Return: the word, which may be empty.
 */
struct synth_word synth_first_word(const char *text)
{
	struct synth_word word = { text, 0 };

	while (text[word.len] && !isspace(text[word.len]))
		word.len++;
	return word;
}

/* Gives an empty word at a ';' and at the end, and does not pass either. */
static struct synth_word take_word(const char **next)
{
	struct synth_word word = { skip_spaces(*next), 0 };

	for (*next = word.text; **next && **next != ';' && !isspace(**next); ++*next)
		word.len++;
	return word;
}

static bool more_fields(const char **next)
{
	while (**next == ';' || isspace(**next))
		++*next;
	return **next;
}

static bool is_identifier(struct synth_word word)
{
	for (size_t i = 0; i < word.len; i++)
		if (!isalnum(word.text[i]) && word.text[i] != '_')
			return false;
	return word.len && !isdigit(word.text[0]);
}

/**
 * synth_parse_name - begin to parse a definition
 * @cmd: set up here
 * @text: the command, with no white space before it; it must outlive @cmd
 * @prefixed: @text starts with "s:"
 *
 * Return: 0, or -EINVAL with the cause in @cmd.
 */
int synth_parse_name(struct synth_command *cmd, const char *text, bool prefixed)
{
	const char *next = prefixed ? text + strlen("s:") : text;

	*cmd = (struct synth_command){ .text = text };
	if (prefixed && strchr(next, '/')) {
		if (strncmp(next, SYNTH_SYSTEM "/", strlen(SYNTH_SYSTEM "/")))
			return refuse(cmd, SYNTH_ERR_SYSTEM, WHOLE_COMMAND);
		next += strlen(SYNTH_SYSTEM "/");
	}
	cmd->name = synth_first_word(next);

	/* The name, a type and a field's name all come before the first ';'. */
	for (int i = 0; i < 3; i++)
		if (!take_word(&next).len || !cmd->name.len)
			return refuse(cmd, SYNTH_ERR_FORM, WHOLE_COMMAND);
	return is_identifier(cmd->name) ? 0 : refuse(cmd, SYNTH_ERR_NAME, cmd->name);
}

static const struct number_type *find_number_type(const char *type)
{
	for (size_t i = 0; i < ARRAY_SIZE(number_types); i++)
		if (!strcmp(number_types[i].name, type))
			return &number_types[i];
	return NULL;
}

/**
 * synth_is_number_type - tell whether a field of some type holds a number
 * @type: as in a definition, with single spaces
 *
 * Return: true if it does.
 */
bool synth_is_number_type(const char *type)
{
	return find_number_type(type);
}

/* @length is what follows the "char[" in @type. An empty one counts as zero. */
static bool parse_length(const char *type, const char *length, unsigned int *size)
{
	const char *end = strchr(type, ']');
	char digits[sizeof("256")] = "0";

	if (!end || end[1] || (size_t)(end - length) >= sizeof(digits))
		return false;
	memcpy(digits, length, end - length);
	return !kstrtouint(digits, 0, size) && *size <= SYNTH_STRING_SLOT_SIZE;
}

/*
 * Sets the kind, size and format. For compatibility any type with "char[" in it
 * is a string, and any other with "long[" in it a stack.
 */
static enum synth_error classify(struct synth_def_field *field)
{
	const struct number_type *number = find_number_type(field->type);
	const char *string = strstr(field->type, "char[");

	field->format = number ? number->format : "%s";
	if (number) {
		field->kind = SYNTH_NUMBER;
		field->size = number->size;
		field->mask = ~0ULL >> (64 - 8 * number->size);
	} else if (strstr(field->type, "__data_loc") || strstr(field->type, "__rel_loc")) {
		/* Readers of the format would take the text for an offset. */
		return SYNTH_ERR_TYPE;
	} else if (string) {
		if (!parse_length(field->type, string + strlen("char["), &field->size))
			return SYNTH_ERR_LENGTH;
		field->kind = field->size ? SYNTH_STRING : SYNTH_DYN_STRING;
	} else if (strstr(field->type, "long[")) {
		field->kind = SYNTH_STACK;
	} else {
		return SYNTH_ERR_TYPE;
	}
	return SYNTH_ERR_NONE;
}

static const char *append(struct parser *p, struct synth_word word)
{
	memcpy(p->pool, word.text, word.len);
	p->pool += word.len;
	return p->pool - word.len;
}

/* The pool is zeroed, so to step over a byte is to end the string. */
static const char *append_last(struct parser *p, struct synth_word word)
{
	const char *copy = append(p, word);

	p->pool++;
	return copy;
}

static int split_field(struct parser *p, struct field_words *words)
{
	struct synth_word first = take_word(&p->next);
	const char *bracket;

	words->is_unsigned = synth_word_is(first, "unsigned");
	words->type = words->is_unsigned ? take_word(&p->next) : first;
	words->name = take_word(&p->next);
	if (!words->name.len)
		return refuse(p->cmd, words->is_unsigned ? SYNTH_ERR_UNSIGNED : SYNTH_ERR_NO_NAME,
			      first);

	bracket = memchr(words->name.text, '[', words->name.len) ?: p->next;
	words->brackets = (struct synth_word){ bracket, p->next - bracket };
	return 0;
}

static int parse_field(struct parser *p, struct synth_def_field *field)
{
	struct field_words words;
	const char *dynamic_type;
	struct synth_word name;
	enum synth_error error;

	if (split_field(p, &words))
		return -EINVAL;
	name = (struct synth_word){ words.name.text, words.name.len - words.brackets.len };
	if (!is_identifier(name))
		return refuse(p->cmd, SYNTH_ERR_NAME, words.name);
	field->name = append_last(p, name);

	dynamic_type = append(p, WORD(SYNTH_DYNAMIC_PREFIX));
	field->type = append(p, words.is_unsigned ? WORD("unsigned ") : WORD(""));
	append(p, words.type);
	append_last(p, words.brackets);

	error = classify(field);
	if (error == SYNTH_ERR_LENGTH && words.brackets.len)
		return refuse(p->cmd, error, words.name);
	if (error)
		return refuse(p->cmd, error, words.type);
	if (synth_is_dynamic(field)) {
		field->type = dynamic_type;
		field->size = SYNTH_SLOT_SIZE;
	}
	field->is_signed = field->type[0] != 'u' && strcmp(field->type, "gfp_t");
	return 0;
}

static int add_field(struct parser *p, struct synth_def *def)
{
	struct synth_def_field field = { .offset = def->fixed_size };

	if (parse_field(p, &field))
		return -EINVAL;
	if (def->nr_fields == SYNTH_MAX_FIELDS)
		return refuse(p->cmd, SYNTH_ERR_TOO_MANY, WHOLE_COMMAND);

	def->fields[def->nr_fields++] = field;
	def->fixed_size += field.kind == SYNTH_STRING ? SYNTH_STRING_SLOT_SIZE : SYNTH_SLOT_SIZE;
	def->has_dynamic |= synth_is_dynamic(&field);
	return 0;
}

/* An upper bound on the fields that get parsed, the one too many included. */
static size_t count_fields(const char *next)
{
	size_t words = 0;

	for (; more_fields(&next); words++)
		take_word(&next);
	return min_t(size_t, words / 2, SYNTH_MAX_FIELDS + 1);
}

/**
 * synth_parse_fields - finish parsing a definition
 * @cmd: accepted by synth_parse_name()
 * @result: receives the definition, to be freed with kfree()
 *
 * Return: 0, -ENOMEM, or -EINVAL with the cause in @cmd.
 */
int synth_parse_fields(struct synth_command *cmd, struct synth_def **result)
{
	struct parser p = { .cmd = cmd, .next = cmd->name.text + cmd->name.len };
	size_t room = count_fields(p.next);
	struct synth_def *def;

	/* Each string ends where the command has a separator or its NUL. */
	def = kzalloc(struct_size(def, fields, room) + strlen(cmd->name.text) + 1 +
		      room * strlen(SYNTH_DYNAMIC_PREFIX), GFP_KERNEL);
	if (!def)
		return -ENOMEM;
	p.pool = (char *)&def->fields[room];
	def->name = append_last(&p, cmd->name);
	def->fixed_size = SYNTH_HEADER_SIZE;

	while (more_fields(&p.next)) {
		if (add_field(&p, def)) {
			kfree(def);
			return -EINVAL;
		}
	}
	*result = def;
	return 0;
}
