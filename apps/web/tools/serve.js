// Usage: node serve.js FOLDER PORT
import { serve } from "./server.js";

try {
    const { port } = await serve(process.argv[2], Number(process.argv[3]));
    console.log(`Serving http://localhost:${port}/ (Ctrl-C stops it)`);
} catch (error) {
    console.error(`${error}\nChoose another port with: make serve PORT=8080`);
    process.exitCode = 1;
}
