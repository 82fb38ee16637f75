/** Print a line as Paper does. */
export function log(message: string, level: 'INFO' | 'WARN' | 'ERROR' = 'INFO'): void {
  console.log(`[${new Date().toTimeString().slice(0, 8)} ${level}]: ${message}`)
}
