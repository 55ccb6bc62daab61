declare const BUILD: { version: string; files: string[] };
