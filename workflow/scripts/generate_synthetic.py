from nonet.dataset.parts import save_part
from nonet.jobs.logs import log_to
from nonet.seeds import derive_seed
from nonet.synthetic.generator import generate
from nonet.synthetic.recipe import Recipe

log_to(snakemake.log[0])
seed = derive_seed(snakemake.params.seed, snakemake.wildcards.dataset)
recipe = Recipe.from_plain(snakemake.params.recipe)
generated = generate(recipe, seed=seed, threads=snakemake.threads)
generated.tasks.save(snakemake.output.tasks)
for name, part in generated.dataset(snakemake.wildcards.dataset).parts.items():
    save_part(part, snakemake.output[name], generated.non.names)
