// What each file of this folder is given when it is loaded. The compiler gives a literal name its module's type.

declare function require(name: string): unknown;
