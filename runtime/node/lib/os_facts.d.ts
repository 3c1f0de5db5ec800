/** What only a trusted script may learn of the machine. */
declare module "native/os" {
  const facts: {
    userInfo(): [uid: number, gid: number, username: string, homedir: string];
    release(): string;
    loadavg?(): number[];
  };
  export = facts;
}
