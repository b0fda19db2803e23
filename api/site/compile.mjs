// Run by Node in a folder that holds Pyodide. Compiles the Python files of in.zip into out.zip.

import { loadPyodide } from "./pyodide.mjs";

const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/job", ".");
pyodide.runPython(`
import importlib.util, marshal, zipfile

with zipfile.ZipFile("/job/in.zip") as sources, zipfile.ZipFile("/job/out.zip", "w") as out:
    for name in sources.namelist():
        data = sources.read(name)
        if name.endswith(".py"):
            # Pyodide reads its own docstrings, and ours may be read too.
            level = 0 if name.startswith(("_pyodide/", "pyodide/", "sikwu/")) else 2
            code = compile(data, name, "exec", dont_inherit=True, optimize=level)
            name, data = name + "c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
        out.writestr(name, data)
`);
