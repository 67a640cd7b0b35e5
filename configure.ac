AC_PREREQ([2.69])
AC_INIT([skewgrade], [2.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-pax -Wall -Werror])
AM_SILENT_RULES([yes])
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([install the Debian package pkg-config])])

dnl What is missing is named together, so that one apt-get call mends it. bootstrap installs
dnl the last argument of each line that begins with NEED_ or TESTS_NEED.
missing=
missing_for_tests=

AC_DEFUN([STOP_IF_MISSING], [
  AS_IF([test -n "$missing"], [AC_MSG_ERROR([install these Debian packages:$missing])])
])

dnl NEED_TOOL(VARIABLE, DEBIAN PACKAGES)
AC_DEFUN([NEED_TOOL], [AS_IF([test -z "$$1"], [missing="$missing $2"])])

dnl NEED_MODULE(PKG-CONFIG NAME, DEBIAN PACKAGE)
AC_DEFUN([NEED_MODULE], [
  AC_MSG_CHECKING([for $1])
  PKG_CHECK_EXISTS([$1], [
    AC_MSG_RESULT([yes])
    DEPS_CFLAGS="$DEPS_CFLAGS $($PKG_CONFIG --cflags $1)"
    DEPS_LIBS="$DEPS_LIBS $($PKG_CONFIG --libs $1)"
  ], [
    AC_MSG_RESULT([no])
    missing="$missing $2"
  ])
])

dnl NEED_LIBRARY(LIBRARY, FUNCTION, DEBIAN PACKAGE), for those with no pkg-config file
AC_DEFUN([NEED_LIBRARY], [
  AC_CHECK_LIB([$1], [$2], [DEPS_LIBS="$DEPS_LIBS -l$1"], [missing="$missing $3"])
])

dnl TESTS_NEED(COMMAND THAT SUCCEEDS IF IT IS THERE, DEBIAN PACKAGE)
AC_DEFUN([TESTS_NEED], [
  AS_IF([($1) >/dev/null 2>&1], [], [missing_for_tests="$missing_for_tests $2"])
])

dnl TRY_FLAGS(VARIABLE, FLAGS, [PROLOGUE]) adds the flags if a program then builds without a
dnl warning. As in the Makefile, the user's own flags come after them, and win.
AC_DEFUN([TRY_FLAGS], [
  AC_MSG_CHECKING([whether to use $2])
  users_cflags=$CFLAGS
  CFLAGS="-Werror $HARDENING_CFLAGS $2 $CFLAGS"
  AC_LINK_IFELSE([AC_LANG_SOURCE([[$3
#include <stdio.h>
int main(void) { return puts("linked") < 0; }]])],
    [AC_MSG_RESULT([yes]); $1="$$1 $2"], [AC_MSG_RESULT([no])])
  CFLAGS=$users_cflags
  AC_SUBST([$1])
])

AC_CHECK_TOOLS([CC], [gcc cc clang])
AC_CHECK_PROGS([found_make], [$MAKE make gmake])
PKG_PROG_PKG_CONFIG
NEED_TOOL([CC], [gcc libc6-dev])
NEED_TOOL([found_make], [make])
NEED_TOOL([PKG_CONFIG], [pkg-config])
STOP_IF_MISSING

AC_PROG_CC
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB

AC_SEARCH_LIBS([dlopen], [dl])
NEED_MODULE([libarchive], [libarchive-dev])
NEED_MODULE([libcjson], [libcjson-dev])
NEED_MODULE([libcmark], [libcmark-dev])
NEED_MODULE([liblz4], [liblz4-dev])
NEED_MODULE([liblzf], [liblzf-dev])
NEED_MODULE([libpcre2-8], [libpcre2-dev])
NEED_MODULE([libutf8proc], [libutf8proc-dev])
NEED_MODULE([libuv], [libuv1-dev])
NEED_MODULE([libxxhash], [libxxhash-dev])
NEED_MODULE([libzstd], [libzstd-dev])
NEED_MODULE([sqlite3], [libsqlite3-dev])
NEED_MODULE([yaml-0.1], [libyaml-dev])
NEED_MODULE([zlib], [zlib1g-dev])
NEED_LIBRARY([bz2], [BZ2_bzDecompress], [libbz2-dev])
NEED_LIBRARY([csv], [csv_parse], [libcsv-dev])
NEED_LIBRARY([snappy], [snappy_uncompress], [libsnappy-dev])
STOP_IF_MISSING
AC_SUBST([DEPS_CFLAGS])
AC_SUBST([DEPS_LIBS])

PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=true], [have_criterion=false])
AM_CONDITIONAL([HAVE_CRITERION], [$have_criterion])
TESTS_NEED([$have_criterion], [libcriterion-dev])
TESTS_NEED([command -v jq], [jq])
TESTS_NEED([command -v xmllint], [libxml2-utils])
TESTS_NEED([command -v patch], [patch])
TESTS_NEED([command -v prove], [perl])
TESTS_NEED([command -v python3], [python3])
TESTS_NEED([/usr/bin/python3 -c 'import junitparser'], [python3-junitparser])
TESTS_NEED([command -v tmux], [tmux])
TESTS_NEED([command -v unzip], [unzip])
TESTS_NEED([command -v zip], [zip])
TESTS_NEED([command -v zstd], [zstd])

AC_ARG_ENABLE([hardening], [AS_HELP_STRING([--disable-hardening], [add no hardening flags])])
AS_IF([test "$enable_hardening" != no], [
  TRY_FLAGS([HARDENING_CFLAGS], [-fstack-protector-strong])
  TRY_FLAGS([HARDENING_CFLAGS], [-fstack-clash-protection])
  TRY_FLAGS([HARDENING_CFLAGS], [-fPIE])
  dnl A sanitizer can't see into the fortified functions.
  AS_CASE(["$CC $CFLAGS"], [*-fsanitize=*], [], [
    TRY_FLAGS([HARDENING_CFLAGS], [-D_FORTIFY_SOURCE=2], [
#ifndef __OPTIMIZE__
#error it only works with the optimiser
#endif])
  ])
  TRY_FLAGS([LINKER_FLAGS], [-pie])
  TRY_FLAGS([LINKER_FLAGS], [-Wl,-z,relro])
  TRY_FLAGS([LINKER_FLAGS], [-Wl,-z,now])
])
TRY_FLAGS([LINKER_FLAGS], [-Wl,--as-needed])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_IF([test -n "$missing_for_tests"],
  [AC_MSG_NOTICE([make check also needs these Debian packages:$missing_for_tests])])
