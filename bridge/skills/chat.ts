import type { Bot } from 'mineflayer'
import { Setback } from './script.ts'

export function say(bot: Bot, text: string): void {
  if (text.trimStart().startsWith('/')) throw new Setback('a bot does not send commands')
  bot._client.chat(text)
}

/** Lines that other players type. The server vouches for the sender's id, and for no text. */
export function listen(bot: Bot, hear: (player: string, text: string) => void): void {
  bot._client.on('playerChat', ({ sender, plainMessage }) => {
    const player = Object.values(bot.players).find(({ uuid }) => uuid === sender)
    if (player && player.username !== bot.username) hear(player.username, plainMessage)
  })
}
