services:
  firefight:
    build: .
    restart: unless-stopped
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Put the bot's token into .env}
    volumes:
      - data:/data
    # The bot takes up to ten seconds for commands under way, and ten more for trackers.
    stop_grace_period: 30s

volumes:
  data:
