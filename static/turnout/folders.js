// Sends a folder, or more files than a form takes, as one file: see console/uploading/folders.py.
(() => {
  const MOST_FILES = 100;
  const [files, folder] = ["files", "folder"].map((id) => document.getElementById(id));
  folder.closest("[hidden]").hidden = false;
  // The folder may hold the table too.
  folder.addEventListener("change", () => { files.required = !folder.files.length; });
  files.form.addEventListener("formdata", ({ formData }) => {
    const loose = files.files.length >= MOST_FILES ? [...files.files] : [];
    const packed = [...loose, ...folder.files].filter(({ webkitRelativePath }) => !webkitRelativePath.includes("/."));
    if (!packed.length) return;
    if (loose.length) formData.delete("files");
    const listing = JSON.stringify(packed.map((file) => [file.webkitRelativePath || file.name, file.size]));
    formData.set("folder", new Blob([listing, "\n", ...packed]), "folder");
  });
})();
