import { html } from 'hono/html';
import type { AppContext } from '../context.ts';
import { type Page, page } from './layout.ts';

const SCRIPT = `
  const input = document.querySelector('input');
  const status = document.querySelector('[role=status]');
  function upload(file) {
    if (!file || input.disabled) return;
    input.disabled = true;
    const request = new XMLHttpRequest();
    request.open('PUT', location.pathname + '?name=' + encodeURIComponent(file.name));
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => (status.textContent = 'Uploading… ' + Math.floor((100 * loaded) / total) + '%');
    request.onloadend = () => {
      input.disabled = request.status === 200;
      status.textContent = input.disabled
        ? 'Uploaded. Go back to your conversation and say so.'
        : (request.response?.message ?? 'The upload failed. Please try again.');
    };
    request.send(file);
  }
  input.addEventListener('change', () => upload(input.files[0]));
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length === 1) upload(event.dataTransfer.files[0]);
    else if (!input.disabled) status.textContent = 'This link takes one file. Put several in a zip.';
  });`;

/** For people in a chat, whose attachments never reach a server. */
export function uploadPage(c: AppContext, name: string): Page {
  const body = html`<label>Choose the file, or drop it on this page. <input type="file"></label><p role="status"></p>`;
  return page(c, `Upload ${name}`, body, SCRIPT);
}
