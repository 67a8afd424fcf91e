"""Answers a build's questions about the machine, which is taken to be x86-64 Linux."""

import re

_SYSTEM_HEADERS = """
    alloca assert byteswap complex ctype dirent dlfcn endian errno fcntl features fenv float getopt grp
    iconv ifaddrs inttypes langinfo limits locale malloc math memory netdb poll pthread pwd regex sched
    semaphore setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string strings
    syslog termios time unistd wchar wctype arpa/inet net/if netinet/in netinet/tcp sys/epoll sys/file
    sys/ioctl sys/mman sys/param sys/resource sys/select sys/socket sys/stat sys/time sys/types sys/uio
    sys/un sys/wait
"""
SYSTEM_HEADERS = frozenset(f"{name}.h" for name in _SYSTEM_HEADERS.split())
_SYSTEM_FOLDERS = ("sys", "linux", "net", "netinet", "arpa", "bits", "asm", "mach")
PREDEFINED_MACROS = ("__GNUC__", "__STDC__", "__STDC_VERSION__", "__linux__", "__unix__", "__x86_64__")
OTHER_SYSTEMS = re.compile(
    r"(?:^|_)(?:WIN(?:32|64|NT|DOWS)?|W32|MINGW(?:32)?|CYGWIN|MSVC|DARWIN|APPLE|MACOSX?|OSX|IOS|ANDROID|AIX"
    r"|SUNOS|SOLARIS|HAIKU|OS2|OS390|(?:FREE|NET|OPEN)BSD|EMSCRIPTEN)(?:_|$)",
    re.IGNORECASE,
)
"""Matches the name of a condition such as `OS_WIN32`."""

_OWN_FOLDER = re.compile(r"(?:^|/)(?:x86(?:[_-]64)?|amd64|x64|linux|unix|posix)(?=/)")

_SIZES = {"char": 1, "short": 2, "int": 4, "float": 4, "wchar_t": 4, "long double": 16, "": 4}
_EIGHT_BYTES = ("long", "long long", "double", "size_t", "ssize_t", "off_t", "time_t", "ptrdiff_t")


def is_system_name(name: str) -> bool:
    """Tell whether an included name is that of a header of this system or of another."""
    return name in SYSTEM_HEADERS or name.partition("/")[0] in _SYSTEM_FOLDERS


def fitness(path: str) -> int:
    """Count the folders of a path that are named for this machine, to choose among a header's ports."""
    return sum(1 + ("64" in name) for name in _OWN_FOLDER.findall(path))


def size_of(type_name: str) -> int | None:
    """Return the bytes of a standard C type."""
    name = " ".join(re.sub(r"\b(?:un)?signed\b|(?<=long|hort) int\b", "", type_name).split())
    if bits := re.fullmatch(r"u?int(8|16|32|64)_t", name):
        return int(bits[1]) // 8
    return 8 if name in _EIGHT_BYTES or name.endswith(("*", "intptr_t")) else _SIZES.get(name)
