/** The entry point of the `lab` asset, which only a page with an editor loads. */

import { LabEditor } from "./lab_editor";

Reflect.get(window, "dmlAsset")("lab", LabEditor);
