/** The entry point of a page with the upload form. Other pages use main.ts, to keep their script small. */

import "./main";
import { UploadElement } from "./upload/upload_element";

if (document.documentElement.classList.contains("js")) customElements.define("dml-upload", UploadElement);
