# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Paths and progress reporting for the other scripts. Source it.

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build=$top/build
cache=${XDG_CACHE_HOME:-$HOME/.cache}/synthtrace
tarball=/usr/src/linux-source-6.12.tar.xz
arm64_root=$cache/arm64-root
debian_flavors=(debian-6.1 debian debian-7 debian-rt debian-arm64)

# Whoever sends a patch signs it off and names the maintainers of new files. The
# second check takes each "source" line of the top Kconfig for that file's own name.
# synth_event_trace_start() must go on giving modules ENOTSUPP.
checkpatch_on_patches=(--no-signoff --ignore 'FILE_PATH_CHANGES,EMBEDDED_FILENAME,ENOTSUPP')

say() { echo "synthtrace: $*" >&2; }
die() { say "$@"; exit 1; }

# step TITLE LOG COMMAND...: runs COMMAND with its output in LOG. Reports
# progress every half minute, and shows the end of LOG if COMMAND fails.
step() {
	local title=$1 log=$2 start=$SECONDS told=$SECONDS job

	shift 2
	mkdir -p "${log%/*}"
	say "$title"
	"$@" >"$log" 2>&1 </dev/null &
	job=$!
	while kill -0 $job 2>/dev/null; do
		sleep 0.1
		((SECONDS - told >= 30)) || continue
		told=$SECONDS
		say "  $((told - start)) s: $(tail -n 1 "$log" | cut -c -70)"
	done
	wait $job && return
	tail -n 40 "$log" >&2
	die "failed: $title (the whole log is $log)"
}

# create FOLDER COMMAND...: COMMAND fills the folder that it gets as its last
# argument. FOLDER appears whole or not at all.
create() {
	[[ ! -d $1 ]] || return 0
	rm -rf "$1.new"
	mkdir -p "$1.new"
	"${@:2}" "$1.new"
	mv "$1.new" "$1"
}

# The cache folder of the installed kernel source. An upgrade gets a new one.
source_cache() {
	echo "$cache/linux-$(dpkg-query -Wf '${Version}' linux-source-6.12)"
}

# Prints the folder of Debian's unpatched source, after unpacking it if need be.
kernel_source() {
	[[ -d $(source_cache)/pristine ]] || "$top/scripts/tree" stock >/dev/null || return
	echo "$(source_cache)/pristine"
}

# The files that we add to the kernel.
overlay_files() {
	(cd "$top" && find Kconfig kernel include -type f) |
		grep -Ev '^kernel/trace/hist/glue/(module|standalone|user)/'
}

# The files that the module is built from.
module_files() {
	(cd "$top" && find kernel/trace/{hist,synth} include -type f) |
		grep -Ev '^kernel/trace/hist/glue/(builtin|user)/' | sort
}

# copy_module_sources FOLDER: makes FOLDER fit to be kbuild's M=. Files that are
# already there keep their times, so that only what changed is compiled again.
copy_module_sources() {
	mkdir -p "$1"
	[[ ! -f $1/.sources ]] || module_files | comm -13 - "$1/.sources" | (cd "$1" && xargs rm -f)
	module_files >"$1/.sources"
	rsync --checksum --files-from="$1/.sources" "$top" "$1"
	rsync --checksum "$top/kernel/trace/hist/glue/module/Kbuild" "$1/"
}

# has_module FLAVOR: whether the module is built for that kernel.
has_module() { [[ $1 == debian* || $1 == stock-debug ]]; }

# kernel_release OBJECTS: what "uname -r" prints on that kernel.
kernel_release() { cut -d '"' -f 2 "$1/include/generated/utsrelease.h"; }

# index_files FROM TO: links what depmod reads of a kernel into a folder of modules.
index_files() {
	local name

	for name in kernel modules.{order,builtin,builtin.modinfo}; do
		[[ ! -e $1/$name ]] || ln -sfn "$(realpath "$1/$name")" "$2/$name"
	done
}

# kernel_path FILE: where one of them goes. The kernel has a Kconfig of its own.
kernel_path() { echo "${1/#Kconfig/kernel/Kconfig.synthtrace}"; }

# set_toolchain FLAVOR: sets arch, the paths of that flavor's kernel image and
# synthctl's folder, and the variables to give to make for kernel and programs.
set_toolchain() {
	arch=x86_64
	image=$build/$1/bzImage
	commands=$build
	kernel_toolchain=('CC=ccache gcc')
	user_toolchain=()
	# Debian's headers name their own compiler.
	[[ $1 != debian* ]] || kernel_toolchain=(DEBIAN_KERNEL_USE_CCACHE=1)
	[[ $1 == *arm64 ]] || return 0
	arch=arm64
	image=$build/$1/Image
	commands=$build/arm64-bin
	kernel_toolchain=(ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- 'CC=ccache aarch64-linux-gnu-gcc')
	user_toolchain=(ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-
		"CC=aarch64-linux-gnu-gcc --sysroot=$arm64_root"
		"PKG_CONFIG_SYSROOT_DIR=$arm64_root"
		"PKG_CONFIG_LIBDIR=$arm64_root/usr/lib/aarch64-linux-gnu/pkgconfig")
}

# open_tree NAME: locks the cached kernel tree NAME until this shell ends, brings
# it up to date, and sets tree and obj.
open_tree() {
	local lock

	mkdir -p "$cache"
	exec {lock}>"$cache/build-$1.lock"
	flock -n $lock || { say "waiting for another build of $1"; flock $lock; }
	tree=$("$top/scripts/tree" "$1") || exit
	obj=$tree/obj
	mkdir -p "$obj"
}

# With the objects inside the tree kbuild uses relative paths, so that ccache
# serves one flavor from another. The rest keeps a rebuild from relinking.
kbuild() {
	env -u MAKEFLAGS -u MAKELEVEL KBUILD_BUILD_USER=synthtrace KBUILD_BUILD_HOST=guest \
		make -C "$tree" O=obj "${kernel_toolchain[@]}" -j"$(nproc)" "$@"
}

# module_kbuild FLAVOR FOLDER [ARGUMENT...]: builds the module in FOLDER. kbuild gets
# it by a link whose path is the same for each checkout, so that ccache serves them all.
module_kbuild() (
	local link=$cache/module-$1 lock

	exec {lock}>"$link.lock"
	flock $lock
	ln -sfn "$2" "$link"
	env -u MAKEFLAGS -u MAKELEVEL CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime \
		make -C "$build/$1/obj/" -j"$(nproc)" M="$link" "${kernel_toolchain[@]}" "${@:3}" modules
)

# Prints what a suite's result holds for: the commit, and the one setting that shortens a suite.
# Prints nothing if a file differs from the commit, or if this is no repository.
tested_commit() {
	local changes

	changes=$(git -C "$top" status --porcelain 2>/dev/null) && [[ -z $changes ]] || return 0
	echo "$(git -C "$top" rev-parse HEAD) ${FUZZ_SECONDS-}"
}
