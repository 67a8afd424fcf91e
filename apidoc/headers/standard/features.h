/* What every header of glibc brings with it. */
#pragma once
#ifdef __linux__
#define __GLIBC__ 2
#define __GLIBC_MINOR__ 41
#define __GLIBC_PREREQ(major, minor) ((__GLIBC__ << 16) + __GLIBC_MINOR__ >= ((major) << 16) + (minor))
#define __GNUC_PREREQ(major, minor) ((__GNUC__ << 16) + __GNUC_MINOR__ >= ((major) << 16) + (minor))
#define __WORDSIZE 64
#if !defined _POSIX_C_SOURCE && !defined _XOPEN_SOURCE
#define _POSIX_C_SOURCE 200809L
#define _DEFAULT_SOURCE 1
#endif
#endif
