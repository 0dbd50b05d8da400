"""The pages that workers see. Anyone with the address may call them; none needs a cookie or a script."""
