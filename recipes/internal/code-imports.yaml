# yaml-language-server: $schema=../../schemas/internal.schema.json
# These lists serve the search for the modules that a repository's code imports. In a name, * matches any run of
# characters.
kind: internal

code-imports:
  # These directories hold no code of the repository's own. Hidden directories are passed over too.
  foreign: __pycache__ node_modules site-packages dist-packages *.egg-info *.dist-info
  # A directory that holds one of these is a virtual environment, a conda environment or a cache.
  environment-markers: pyvenv.cfg conda-meta CACHEDIR.TAG
  # A file with one of these extensions is a module, or is compiled into one.
  module-extensions: .py .pyx .so .pyd
  # What a file imports is optional if its name, or that of a directory on the way to it, is one of these in any case.
  peripheral: >-
    test tests testing unittests test_* *_test.py *_tests.py conftest.py doc docs example examples demo demos tutorials
    notebooks benchmark benchmarks third_party third-party thirdparty 3rdparty setup.py noxfile.py
  # This is the standard library of every Python from 2.7 to 3.15. Its private modules begin with an underscore.
  standard-library: >-
    _* BaseHTTPServer Bastion CGIHTTPServer ConfigParser Cookie Dialog DocXMLRPCServer FileDialog HTMLParser MimeWriter
    Queue ScrolledText SimpleDialog SimpleHTTPServer SimpleXMLRPCServer SocketServer StringIO Tix Tkconstants Tkdnd
    Tkinter UserDict UserList UserString abc aifc annotationlib antigravity anydbm argparse array ast asynchat asyncio
    asyncore atexit audiodev audioop base64 bdb binascii binhex bisect bsddb builtins bz2 cPickle cProfile cStringIO
    calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys commands compileall compiler compression
    concurrent configparser contextlib contextvars cookielib copy copy_reg copyreg crypt csv ctypes curses dataclasses
    datetime dbhash dbm decimal difflib dircache dis distutils dl doctest dumbdbm dummy_thread dummy_threading email
    encodings ensurepip enum errno exceptions faulthandler fcntl filecmp fileinput fnmatch formatter fpectl fpformat
    fractions ftplib functools future_builtins gc gdbm genericpath getopt getpass gettext glob graphlib grp gzip hashlib
    heapq hmac hotshot html htmlentitydefs htmllib http httplib idlelib ihooks imageop imaplib imghdr imp importlib
    imputil inspect io ipaddress itertools json keyword lib2to3 linecache linuxaudiodev locale logging lzma macpath
    macurl2path mailbox mailcap markupbase marshal math md5 mhlib mimetools mimetypes mimify mmap modulefinder msilib
    msvcrt multifile multiprocessing mutex netrc new nis nntplib nt ntpath nturl2path numbers opcode operator optparse
    os ossaudiodev parser pathlib pdb pickle pickletools pipes pkgutil platform plistlib popen2 poplib posix posixfile
    posixpath pprint profile profiling pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re
    readline repr reprlib resource rexec rfc822 rlcompleter robotparser runpy sched secrets select selectors sets
    sgmllib sha shelve shlex shutil signal site sitecustomize smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre
    sre_compile sre_constants sre_parse ssl stat statistics statvfs string stringold stringprep strop struct subprocess
    sunau sunaudio symbol symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios test textwrap this
    thread threading time timeit tkColorChooser tkCommonDialog tkFileDialog tkFont tkMessageBox tkSimpleDialog tkinter
    toaiff token tokenize tomllib trace traceback tracemalloc ttk tty turtle turtledemo types typing unicodedata
    unittest urllib urllib2 urlparse user usercustomize uu uuid venv warnings wave weakref webbrowser whichdb winreg
    winsound wsgiref xdrlib xml xmllib xmlrpc xmlrpclib zipapp zipfile zipimport zlib zoneinfo
