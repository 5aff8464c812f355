// SPDX-License-Identifier: GPL-2.0
/*
 * How a shell script reaches the engine's files. It mounts them in a folder of its own,
 * so that it does not matter who else has them mounted, or unmounts them meanwhile.
 */
#include "engine/engine.h"
#include "tracefs/files.h"

#define FOLDER "\"$engine\""

void engine_print_mount(void)
{
	const char *type = engine->file_system;

	if (engine->mount_point)
		printf("modprobe %s\nengine=$(mktemp -d)\nmount -t %s %s " FOLDER "\n", type, type,
		       type);
}

void engine_print_unmount(void)
{
	if (engine->mount_point)
		puts("umount " FOLDER "\nrmdir " FOLDER);
}

/* One word for the shell. */
const char *engine_shell_path(const char *folder, const char *file)
{
	const char *path = textf("%s%s", folder, file);

	if (engine->mount_point && engine_has_file(file))
		return textf(FOLDER "/%s", shell_quoted(path));
	return shell_quoted(tfs_path(path));
}
