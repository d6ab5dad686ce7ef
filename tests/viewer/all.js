// Every browser test, in one process: starting Chromium takes longer than most of them.

import "./mesh.test.js";
import "./run.test.js";
import "./snapshots.test.js";
import "./solids.test.js";
import "./safety.test.js";
