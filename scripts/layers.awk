# SPDX-License-Identifier: GPL-2.0
# The work of lint-layers. Reads the table of layers, and then a list of C files.
# All paths are relative to the top of the project.

function fault(message) {
	print message
	failed = 1
}

function folder_of(path) {
	sub(/\/[^\/]*$/, "", path)
	return path
}

# The path that name has when seen from folder, without "." and "..".
function resolve(folder, name,    parts, count, i) {
	count = split(name, parts, "/")
	for (i = 1; i <= count; i++) {
		if (parts[i] == "..")
			folder = folder_of(folder)
		else if (parts[i] != "." && parts[i] != "")
			folder = folder "/" parts[i]
	}
	return folder
}

# A row that listed a later one would let two folders include each other.
function add_row(    row, earlier, i) {
	row = resolve(tree, substr($1, 1, length($1) - 1))
	for (earlier in tree_of) {
		if (tree_of[earlier] == tree && (earlier, row) in allowed)
			fault(table ": " earlier " lists " row ", whose row comes later")
	}
	tree_of[row] = tree
	allowed[row, row]
	for (i = 2; i <= NF; i++)
		allowed[row, resolve(tree, $i)]
}

function check_includes(file,    row, top, line, number, quoted, header) {
	row = file in tree_of ? file : folder_of(file)
	if (!(row in tree_of))
		return fault(file ": is in no layer of " table)
	top = tree_of[row]
	delete empty[top]
	for (number = 1; (getline line <file) > 0; number++) {
		if (line !~ /^[ \t]*#[ \t]*include[ \t]*"/)
			continue
		split(line, quoted, "\"")
		# Like the compiler, look beside the file first and then at the top of the tree.
		header = resolve(folder_of(file), quoted[2])
		if (!(header in exists) && resolve(top, quoted[2]) in exists)
			header = resolve(top, quoted[2])
		if (!((row, header) in allowed || (row, folder_of(header)) in allowed))
			fault(file ":" number ": " table " does not let " \
			      (row == top ? row : substr(row, length(top) + 2)) " include " header)
		includes[file, ++nr_includes[file]] = header
	}
	close(file)
}

# Follows the includes depth first. chain has the files that lead to this one.
function find_cycles(file, chain,    at, i) {
	at = index(chain, " " file " ")
	if (at)
		return fault("a cycle of includes:" substr(chain, at) file)
	if (file in followed)
		return
	followed[file]
	for (i = 1; i <= nr_includes[file]; i++)
		find_cycles(includes[file, i], chain file " -> ")
}

NR == 1 { table = FILENAME }
FILENAME != table { exists[files[++nr_files] = $0]; next }
/^#/ || !NF { next }
/^\[.*\]$/ { empty[tree = substr($0, 2, length($0) - 2)]; next }
$1 ~ /:$/ { add_row(); next }
{ fault(table ":" FNR ": is neither [TREE] nor a row") }

END {
	for (n = 1; n <= nr_files; n++)
		check_includes(files[n])
	for (n = 1; n <= nr_files; n++)
		find_cycles(files[n], " ")
	for (tree in empty)
		fault(table ": there is no C file in the layers of " tree)
	exit failed
}
