for (const text of [
  String.raw`"\ud800"`, '"\ud800"', String.raw`"\udc00\ud800 \uD83D\uDE00 \\ud800"`, '"\ud83d\\ude00"', '"\ufffdd800\\ufffd"',
  String.raw`{"\ud800": 1, "\ud801": ["\udfff", null, 2], "__proto__": {"a": "é\n"}, "\ud800": 3, "1": true}`,
  '\ud800', '"\\\ud800"', String.raw`"\ud80"`, String.raw`["\ud800"`, String.raw`"\ud800\u`,
]) {
  try {
    const calls = [];
    const revived = JSON.parse(text, function (key, value) {
      calls.push([key, Object.keys(this)]);
      return value === 2 ? undefined : typeof value === "string" ? value.length : value;
    });
    console.log(JSON.stringify([JSON.parse(text), revived, calls]));
  } catch (error) {
    console.log(error.name);
  }
}
