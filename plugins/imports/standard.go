package imports

import "strings"

// standardModules has, by the adapter's name, the first elements of the modules that come with a language.
var standardModules = map[string][]string{
	"java":   {"java", "javax"},
	"csharp": {"System"},
	golang: strings.Fields(`
		archive arena bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag
		fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp runtime simd slices sort
		strconv strings structs sync syscall testing text time unicode unique unsafe weak`),
	"typescript": strings.Fields(`
		node assert async_hooks buffer child_process cluster crypto dgram dns events fs http http2 https module net os
		path perf_hooks process querystring readline stream string_decoder timers tls tty url util v8 vm worker_threads
		zlib`),
	python: strings.Fields(`
		_thread abc aifc annotationlib argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii
		bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall
		compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses
		datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp
		fileinput fnmatch fractions ftplib functools gc getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac
		html http imaplib imghdr imp importlib inspect io ipaddress itertools json keyword linecache locale logging lzma
		mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath
		numbers operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib
		posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue quopri random re readline
		reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtpd smtplib
		sndhdr socket socketserver spwd sqlite3 ssl stat statistics string stringprep struct subprocess sunau symtable sys
		sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap threading time timeit tkinter token tokenize
		tomllib trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib uu uuid venv warnings wave
		weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`),
}
