const { CountQueuingStrategy, ByteLengthQueuingStrategy } = require("internal/web_queue");
const { ReadableStream } = require("internal/web_readable");
const { ReadableStreamDefaultController, ReadableStreamDefaultReader } = require("internal/web_source");
const {
  WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter,
} = require("internal/web_writable");

const web = {
  ReadableStream, ReadableStreamDefaultController, ReadableStreamDefaultReader, WritableStream,
  WritableStreamDefaultController, WritableStreamDefaultWriter, CountQueuingStrategy, ByteLengthQueuingStrategy,
  ...require("internal/web_transform"),
};
module.exports = web;
