"""The Meson functions that declare options, and that configure and install files."""

import posixpath
import re

from apidoc.build.files import MOST_STEPS, SOURCE, absolute, in_build_folder, relative
from apidoc.build.meson.values import (
    Configuration,
    External,
    FeatureOption,
    Value,
    as_text,
    call_method,
    flattened,
)
from apidoc.build.model import UNKNOWN, SharedLibrary, When
from apidoc.build.recorder import Recorder

_FILE_SYSTEM = object()
_FIRST_OPTIONS = {
    "includedir": "include",
    "datadir": "share",
    "libdir": "lib",
    "prefix": "/usr",
    "default_library": "shared",
}


class MesonProject:
    """Holds the options of one Meson project, and tells the recorder what its functions do."""

    def __init__(self, recorder: Recorder, root: str) -> None:
        self._recorder = recorder
        self._root = root
        self.folder = root
        self._options: dict[str, Value] = dict(_FIRST_OPTIONS)
        self._facts: dict[str, Value] = {
            "get_compiler": External(),
            "is_subproject": False,
            "is_cross_build": False,
        }

    def path(self, name: str) -> str:
        return absolute(self.folder, name)

    def _texts(self, value: Value) -> list[str]:
        return list(map(as_text, flattened(self._recorder.files, value)))

    def call_method(
        self, owner: Value, name: str, arguments: list[Value], keywords: dict[str, Value]
    ) -> Value:
        if owner is _FILE_SYSTEM:
            return self._call_file_system(name, arguments, keywords)
        if owner is self:
            place = self.folder if name.startswith("current_") else self._root
            if name.endswith(("_root", "_dir")):
                return place if "source" in name else in_build_folder(place)
            return self._facts.get(name, UNKNOWN)
        if isinstance(owner, Configuration) and name in ("set", "set10", "set_quoted", "merge_from"):
            if self._recorder.when >= When.BY_DEFAULT:
                owner.values.update(_settings(name, arguments))
            return UNKNOWN
        if isinstance(owner, External) and name == "get_define":
            return self._macro(arguments[0], "\n".join(self._texts(keywords.get("prefix", ""))))
        return call_method(self._recorder.files, owner, name, arguments)

    def _macro(self, name: str, prefix: str) -> str:
        """Return the number that a macro stands for, where an included header of the project defines it."""
        files = self._recorder.files
        endings = tuple(f"/{each}" for each in re.findall(r'#\s*include\s*["<]([^">]+)', prefix))
        paths = [path for path in files.below(self._root) if path.endswith(endings)] if endings else []
        definition = re.compile(rf"^[ \t]*#[ \t]*define[ \t]+{re.escape(name)}\b[ \t]*(\S*)", re.MULTILINE)
        bodies = [body for path in paths for body in definition.findall(files.text(path))]
        return bodies[0] if len(bodies) == 1 and bodies[0].isdecimal() else UNKNOWN

    def call(self, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        match name:
            case "get_option":
                return self._options[arguments[0]]
            case "import" if arguments == ["fs"]:
                return _FILE_SYSTEM
            case "range":
                numbers = range(*arguments)[:MOST_STEPS]
                self._recorder.files.spend(len(numbers) * 200)
                return list(numbers)
            case "files":
                return list(map(self.path, self._texts(arguments)))
            case "join_paths":
                return posixpath.join(*self._texts(arguments))
            case "configuration_data":
                return Configuration(dict(*arguments))
            case "dependency" | "find_program":
                return External(
                    keywords.get("required") != FeatureOption("disabled") and arguments[:1] != [""]
                )
        return self._declare(name, arguments, keywords)

    def _declare(self, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Call a function that declares, builds, writes or installs something."""
        match name:
            case "project":
                version = self._version(keywords.get("version", UNKNOWN))
                self._facts.update(project_name=arguments[0], project_version=version)
                self._set_defaults(keywords.get("default_options", []))
            case "option":
                self._options[arguments[0]] = _default(keywords)
            case "install_headers" | "install_data":
                self._install(arguments, keywords, "include" if name == "install_headers" else "share")
            case "library" | "shared_library" | "both_libraries" if self._recorder.wants_libraries:
                self._note_library(arguments, keywords)
            case "install_subdir":
                self._install_folder(as_text(arguments[0]), keywords)
            case "configure_file" | "custom_target" | "vcs_tag":
                return self._write(name, keywords)
        return UNKNOWN

    def _note_library(self, arguments: list[Value], keywords: dict[str, Value]) -> None:
        setting = "soversion" if "soversion" in keywords else "version"
        if not (value := as_text(keywords.get(setting, ""))) or self._recorder.when == When.NEVER:
            return
        name, *sources = self._texts(
            [arguments, keywords.get("sources", []), keywords.get("extra_files", [])]
        )
        prefix = keywords.get("name_prefix")
        library = SharedLibrary(
            system=self._recorder.system,
            target=name,
            stem=(prefix if isinstance(prefix, str) else "lib") + name,
            version=value if setting == "soversion" else value.partition(".")[0],
            setting=setting,
            value=value,
            folder=relative(self.folder),
            near_headers=self._recorder.sources_of(self.folder, sources),
            project_version=as_text(self._facts.get("project_version")),
        )
        self._recorder.libraries.append(library)

    def _version(self, version: Value) -> Value:
        """Return the version, which may be the line of a file."""
        if not isinstance(version, list):
            return version
        return self._recorder.files.text(self._texts(version)[0]).strip() or UNKNOWN

    def _set_defaults(self, defaults: Value) -> None:
        if not isinstance(defaults, dict):
            defaults = dict(text.partition("=")[::2] for text in self._texts(defaults))
        for name, value in defaults.items():
            self._options[name] = _as_option(self._options.get(name), value)

    def _call_file_system(self, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        files, (written, *rest) = self._recorder.files, self._texts(arguments)
        path = self.path(written)
        if name == "copyfile":
            output = rest[0] if rest else posixpath.basename(path)
            return self._write("copyfile", {"install": False, **keywords, "input": path, "output": output})
        if UNKNOWN in path:
            return UNKNOWN
        match name:
            case "read":
                return files.text(path) or UNKNOWN
            case "exists" | "is_file" | "is_dir" if path.startswith(SOURCE):
                return (name != "is_dir" and files.exists(path)) or (
                    name != "is_file" and files.is_folder(path)
                )
            case "name":
                return posixpath.basename(written)
            case "parent":
                return posixpath.dirname(written) or "."
            case "stem":
                return posixpath.splitext(posixpath.basename(written))[0]
            case "replace_suffix":
                return posixpath.splitext(written)[0] + rest[0]
        return UNKNOWN

    def _install(self, arguments: list[Value], keywords: dict[str, Value], usual_folder: str) -> None:
        folder = as_text(keywords.get("install_dir", f"{usual_folder}/{as_text(keywords.get('subdir', ''))}"))
        for name in self._texts(arguments):
            is_kept = keywords.get("preserve_path") is True and not name.startswith("/")
            self._recorder.install(self.path(name), folder, name if is_kept else None)

    def _install_folder(self, name: str, keywords: dict[str, Value]) -> None:
        files = set(self._texts(keywords.get("exclude_files", [])))
        folders = tuple(
            f"{folder.rstrip('/')}/" for folder in self._texts(keywords.get("exclude_directories", []))
        )
        start = "" if keywords.get("strip_directory") is True else f"{posixpath.basename(self.path(name))}/"
        if UNKNOWN in name:
            self._recorder.install(self.path(name), as_text(keywords.get("install_dir")))
        for path, inner in self._recorder.contents(self.path(name)):
            if inner not in files and not inner.startswith(folders):
                self._recorder.install(path, as_text(keywords.get("install_dir")), start + inner)

    def _write(self, function: str, keywords: dict[str, Value]) -> Value:
        inputs = list(map(self.path, self._texts(keywords.get("input", []))))
        plain_name = posixpath.basename("".join(inputs[:1]))
        outputs = []
        for index, name in enumerate(self._texts(keywords["output"])):
            name = name.replace("@PLAINNAME@", plain_name).replace(
                "@BASENAME@", posixpath.splitext(plain_name)[0]
            )
            outputs.append(output := in_build_folder(self.path(name)))
            if function == "copyfile" or keywords.get("copy") is True:
                self._recorder.copy(inputs[0], output)
            elif inputs and function != "custom_target" and "command" not in keywords:
                self._configure(inputs[0], output, keywords.get("configuration"))
            else:
                self._recorder.generate(output, inputs)
                words = self._texts([keywords.get("command", []), keywords.get("depend_files", [])])
                self._recorder.ingredients.add(output, map(self.path, words))
            if (
                "install_dir" in keywords
                and keywords.get("install", function == "configure_file") is not False
            ):
                folder = keywords["install_dir"]
                if isinstance(folder, list) and len(folder) > 1:  # one for each output, or false
                    folder = folder[index]
                if folder is not False:
                    self._recorder.install(output, self._texts(folder)[0])
        return outputs[0] if function == "configure_file" else outputs

    def _configure(self, source: str, output: str, data: Value) -> None:
        values = data.values if isinstance(data, Configuration) else data if isinstance(data, dict) else {}

        def value(name: str) -> str | None:
            found = values.get(name)
            return as_text(int(found) if isinstance(found, bool) else found)

        def define(name: str) -> str | None:
            found = values.get(name)
            return "" if found is True else None if found is False else as_text(found)

        self._recorder.configure(source, output, value, define)


def _settings(method: str, arguments: list[Value]) -> dict[str, Value]:
    match method, arguments:
        case "merge_from", [Configuration(values)]:
            return values
        case "set10", [str(name), value]:
            return {name: int(value > 0) if isinstance(value, int) else UNKNOWN}
        case "set_quoted", [str(name), value]:
            return {name: f'"{as_text(value)}"'}
        case "set", [str(name), value]:
            return {name: value}
    return {}


def _as_option(earlier: Value, value: Value) -> Value:
    """Return a value of `default_options` in the type that its option has."""
    if not isinstance(value, str) or UNKNOWN in value:
        return value
    match earlier:
        case bool():
            return value.lower() == "true"
        case int():
            return int(value)
        case FeatureOption():
            return FeatureOption(value)
        case list():
            return [item.strip(" '\"") for item in value.strip("[]").split(",") if item]
    return value


def _default(option: dict[str, Value]) -> Value:
    match option.get("type"):
        case "feature":
            return FeatureOption(as_text(option.get("value", "auto")))
        case "boolean":
            return option.get("value", True) in (True, "true")
        case "combo":
            return option.get("value", option["choices"][0])
        case "array":
            return option.get("value", option.get("choices", []))
    return option.get("value", "")
