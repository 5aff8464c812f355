// SPDX-License-Identifier: GPL-2.0
/*
 * A note of a static probe has three addresses and three strings: those of the instruction, of
 * the section .stapsdt.base and of the semaphore; and the provider, the name and the arguments.
 * An argument is SIZE@OPERAND, in the syntax of the assembler. A negative size means a sign.
 */
#include <ctype.h>
#include <inttypes.h>

#include "system/usdt.h"

#define NOTE_TYPE 3

/* A message names at most so many probes. */
#define MAX_LISTED 1024

enum { INSTRUCTION, BASE, SEMAPHORE, NR_ADDRESSES };
enum { PROVIDER, NAME, ARGUMENTS, NR_STRINGS };

struct note {
	uint64_t addresses[NR_ADDRESSES];
	const char *strings[NR_STRINGS];
};

static bool parse_integer(const char *text, int64_t *value)
{
	char *end;

	*value = (int64_t)strtoull(text, &end, 0);
	return end > text && !*end;
}

/* A uprobe has one name for all widths of an x86 register. NULL for a high byte, such as %ah. */
static const char *x86_register(const char *text)
{
	struct words names = words_split("ax bx cx dx si di bp sp", " ");
	unsigned long number;

	if (*text++ != '%')
		return NULL;
	number = *text == 'r' && isdigit((unsigned char)text[1]) ? strtoul(text + 1, NULL, 10) : 0;
	if (number >= 8 && number <= 15)
		return textf("%%r%lu", number);
	for (size_t i = 0; i < names.nr; i++) {
		const char *name = names.at[i];

		if (!strcmp(text + (*text == 'r' || *text == 'e'), name) ||
		    !strcmp(text, name[1] == 'x' ? textf("%cl", *name) : textf("%sl", name)))
			return textf("%%%s", name);
	}
	return NULL;
}

/*
 * @text is SYMBOL, SYMBOL+N or N+SYMBOL. The kernel finds a variable by its distance from the
 * probe, which it takes to be the difference of their offsets.
 */
static const char *variable(const struct elf_file *file, uint64_t probe, const char *text)
{
	struct words terms = words_split(text, "+");
	uint64_t address = 0, symbol = 0;
	int64_t number;

	for (size_t i = 0; i < terms.nr; i++) {
		if (parse_integer(terms.at[i], &number))
			address += number;
		else if (symbol || !elf_symbol(file, terms.at[i], &symbol))
			return NULL;
	}
	return symbol ? textf("@+0x%" PRIx64, symbol + address - probe + elf_offset(file, probe)) :
			NULL;
}

/* It is $N, %REGISTER, N(%REGISTER) or SYMBOL(%rip). */
static const char *x86_operand(const struct elf_file *file, uint64_t probe, const char *text)
{
	char *base = textf("%s", text), *before = strsep(&base, "(");
	int64_t number = 0;

	if (*text == '$')
		return parse_integer(text + 1, &number) ? textf("\\%" PRId64, number) : NULL;
	if (!base)
		return x86_register(text);
	if (!strcmp(base, "%rip)"))
		return variable(file, probe, before);
	base[strcspn(base, ")")] = '\0';
	if (strchr(base, ',') || !x86_register(base) ||
	    (*before && !parse_integer(before, &number)))
		return NULL;
	return textf("%+" PRId64 "(%s)", number, x86_register(base));
}

static const char *arm64_register(const char *text)
{
	uint64_t number;

	if (!strcmp(text, "sp"))
		return "%sp";
	return (*text == 'x' || *text == 'w') && parse_unsigned(text + 1, 30, &number) ?
		textf("%%x%" PRIu64, number) : NULL;
}

/* It is N, REGISTER, [REGISTER] or [REGISTER, N]. */
static const char *arm64_operand(const char *text)
{
	struct words parts = words_split(text, "[], #");
	int64_t number = 0;

	if (parts.nr == 1 && parse_integer(parts.at[0], &number))
		return textf("\\%" PRId64, number);
	if (*text != '[')
		return arm64_register(text);
	if (!parts.nr || parts.nr > 2 || !arm64_register(parts.at[0]) ||
	    (parts.nr == 2 && !parse_integer(parts.at[1], &number)))
		return NULL;
	return textf("%+" PRId64 "(%s)", number, arm64_register(parts.at[0]));
}

/* Translates @text, one argument of the probe at @address. */
struct usdt_argument usdt_argument(const struct elf_file *file, uint64_t address, const char *text)
{
	struct usdt_argument argument = {};
	bool is_signed = *text == '-';
	const char *size = text + is_signed;
	GElf_Ehdr header;

	if (!*size || !strchr("1248", *size) || size[1] != '@' || !gelf_getehdr(file->elf, &header))
		return argument;
	argument.type = textf("%c%d", is_signed ? 's' : 'u', 8 * (*size - '0'));
	if (header.e_machine == EM_X86_64 || header.e_machine == EM_386)
		argument.fetch = x86_operand(file, address, size + 2);
	else if (header.e_machine == EM_AARCH64)
		argument.fetch = arm64_operand(size + 2);
	return argument;
}

static bool read_note(const struct elf_file *file, const char *at, size_t size, struct note *note)
{
	const char *end = at + size;

	*note = (struct note){};
	if (size < (size_t)NR_ADDRESSES * file->word_size)
		return false;
	/* The machines whose operands we can read are all little-endian. */
	for (int i = 0; i < NR_ADDRESSES; i++, at += file->word_size)
		memcpy(&note->addresses[i], at, file->word_size);
	for (int i = 0; i < NR_STRINGS; i++, at += strlen(at) + 1) {
		if (!memchr(at, '\0', end - at))
			return false;
		note->strings[i] = at;
	}
	return true;
}

/* Blanks separate the arguments, but an operand can have some after a comma. */
static struct words split_arguments(const char *text)
{
	autofree char *packed = must_zalloc(strlen(text) + 1, 1);

	for (char *to = packed; *text; to++) {
		*to = *text++;
		if (*to == ',')
			text = skip_blanks(text);
	}
	return words_split(packed, " ");
}

static struct usdt_site site_of(const struct elf_file *file, const struct note *note)
{
	struct words arguments = split_arguments(note->strings[ARGUMENTS]);
	uint64_t moved = 0, address;
	struct usdt_site site = {};
	GElf_Shdr base;

	/* Prelinking moves a file, and leaves its notes as they were. */
	if (note->addresses[BASE] && elf_section(file->elf, ".stapsdt.base", &base))
		moved = base.sh_addr - note->addresses[BASE];
	address = note->addresses[INSTRUCTION] + moved;
	site.offset = elf_offset(file, address);
	if (note->addresses[SEMAPHORE])
		site.semaphore = elf_offset(file, note->addresses[SEMAPHORE] + moved);
	for (size_t i = 0; i < arguments.nr && i < USDT_MAX_ARGUMENTS; i++)
		site.arguments[i] = usdt_argument(file, address, arguments.at[i]);
	return site;
}

/* Sources write a name with "__", and manuals often with "-". */
static const char *as_in_source(const char *name)
{
	struct words parts = words_split(name, "-");

	return words_join(&parts, "__");
}

static void list_once(struct words *titles, const char *title)
{
	if (titles->nr <= MAX_LISTED && !words_have(titles, title))
		words_add(titles, titles->nr < MAX_LISTED ? title : "...");
}

/**
 * usdt_find() - find the places of a static probe
 * @file: that has it
 * @name: NAME or PROVIDER:NAME
 * @sites: gets them
 *
 * Ends the program if there is none, or if several providers have that name.
 *
 * Return: how many there are.
 */
size_t usdt_find(const struct elf_file *file, const char *name, struct usdt_site **sites)
{
	struct words titles = {}, found = {};
	size_t nr = 0, owner, start;
	GElf_Shdr section;
	Elf_Data *data = elf_getdata(elf_section(file->elf, ".note.stapsdt", &section), NULL);
	GElf_Nhdr header;

	*sites = NULL;
	for (size_t at = 0; data && (at = gelf_getnote(data, at, &header, &owner, &start));) {
		const char *title;
		struct note note;

		if (header.n_type != NOTE_TYPE ||
		    !read_note(file, (char *)data->d_buf + start, header.n_descsz, &note))
			continue;
		title = textf("%s:%s", note.strings[PROVIDER], note.strings[NAME]);
		list_once(&titles, title);
		if (strcmp(as_in_source(name),
			   as_in_source(strchr(name, ':') ? title : note.strings[NAME])))
			continue;
		list_once(&found, title);
		*sites = must_grow(*sites, nr, sizeof(**sites));
		(*sites)[nr++] = site_of(file, &note);
	}
	if (!titles.nr)
		die("%s has no USDT probes", file->path);
	if (!nr)
		die("%s has no USDT probe '%s'; it has %s", file->path, name,
		    words_join(&titles, ", "));
	if (found.nr > 1)
		die("'%s' could be any of %s", name, words_join(&found, ", "));
	until_exit(*sites);
	return nr;
}
