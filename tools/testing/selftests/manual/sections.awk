# SPDX-License-Identifier: GPL-2.0
# Writes a script for each section of a page that has "console" blocks, to
# "FOLDER/NUMBER TITLE". Each command in them becomes a call of example().

function quote(text) {
	gsub(/'/, "'\"'\"'", text)
	return "'" text "'"
}

function flush() {
	if (command != "")
		print "example", quote(varies), quote(command), quote(shown) > script
	command = shown = ""
}

/^[^ ]/			{ flush(); in_block = 0 }
/^=+$/ && length($0) == length(previous) {
	script = sprintf("%s/%02d %s", folder, ++sections, previous)
}
			{ previous = $0 }
/^\.\. code-block:: console$/ { in_block = 1; varies = ""; next }
!in_block		{ next }
/^   :class: varies$/	{ varies = 1; next }
/^   \$ /		{ flush(); command = substr($0, 6); next }
command ~ /\\$/		{ command = command "\n" $0; next }
/./			{ shown = shown $0 "\n" }
END			{ flush() }
